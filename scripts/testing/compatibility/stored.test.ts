import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { dialect as claude } from '../../../clients/claude/dialect.ts';
import { dialect as codex } from '../../../clients/codex/dialect.ts';
import { answer } from '../../../clients/shared/runtime/run-hook.ts';
import { hashText } from '../../../hooks/compress/hash.ts';
import { signsOfLife } from '../../../hooks/conversation/heard.ts';
import { readState } from '../../../hooks/conversation/state.ts';
import { readLedger } from '../../../hooks/ledger/ledger.ts';
import { readAccount } from '../../../hooks/levers/carry/account.ts';
import { loadFilters, trustPath } from '../../../hooks/levers/output/filters.ts';
import { readLast } from '../../../hooks/levers/output/last.ts';
import { readRecent } from '../../../hooks/levers/output/recent.ts';
import { recentCalls } from '../../../hooks/levers/rules/call-log.ts';
import { dollarsSavedIn } from '../../../hooks/levers/totals.ts';
import { loadPack } from '../../../hooks/packs/load.ts';
import { readErrors } from '../../../hooks/platform/error-log.ts';
import { defaultSettings, loadSettings, readLayers, unknownKeys } from '../../../hooks/settings/load.ts';
import { readMemory } from '../../../hooks/storage/handover.ts';
import { listOriginals } from '../../../hooks/storage/spill.ts';
import { updateNotice } from '../../../installer/install/program/newer-version.ts';
import { readDeclined } from '../../../installer/install/record/declined.ts';
import { noisyLog } from '../rig/samples.ts';
import { makeSandbox } from '../rig/sandbox.ts';

/** A home as version 1 of each format left it. Users have such files, so these samples are never written again. */
const SAMPLES = 'scripts/compatibility/fixtures/version-1';
const WRITTEN = 1_798_185_600_000;

/**
 * In the samples' names `_` stands for a leading dot, so that no tool takes them for its own settings. A word in
 * capitals stands for the hash of a path, which depends on the home.
 */
function oldHome(samples = SAMPLES, written = WRITTEN) {
  const box = makeSandbox();
  for (const name of readdirSync(samples, { recursive: true })) {
    if (!statSync(join(samples, name)).isFile()) continue;
    const text = readFileSync(join(samples, name), 'latin1').replaceAll('{home}', box.home);
    const path = name
      .replace(/(?<=^|\/)_/g, '.')
      .replace('PROJECT', hashText(box.project))
      .replace('CLAUDE', hashText(join(box.home, '.claude')))
      .replace(/FOLDER\d/, hashText(text));
    box.write(path, Buffer.from(text, 'latin1'));
  }
  vi.setSystemTime(written);
  onTestFinished(() => vi.useRealTimers());
  return box;
}

test.each([[[]], [['update']]])("the install record gives the user's files back, after %j", (first) => {
  const box = oldHome();
  if (first.length > 0) expect(box.tersel(first).status).toBe(0);
  expect(box.tersel(['uninstall']).status).toBe(0);
  expect(box.snapshot('.codex')).toEqual({
    'AGENTS.md': expect.stringMatching(/^\d+ mine\n$/),
    'config.toml': expect.stringMatching(/^\d+ model = "mine"\n$/),
    'hooks.json': expect.stringMatching(/^\d+ \{\}\n$/),
  });
  expect(box.read('.claude/settings.json')).toBe('{ "statusLine": { "type": "command", "command": "mine" } }\n');
  expect(box.read('app/.kiro/steering/tersel.md')).toBe('mine\n');
});

test('settings, a filter and the trust in it', () => {
  const box = oldHome();
  expect(loadSettings(box.machine)).toMatchObject({ persona: 'lite', 'compress.maxChars': 9000, 'spill.maxDays': 3 });
  expect(readLayers(box.machine).flatMap(unknownKeys)).toEqual([]);
  box.write(trustPath(box.machine), box.read('trusted.json'));
  const { filters, problems } = loadFilters(box.machine);
  expect([filters[0].id, problems]).toEqual(['deploy', []]);
});

test('the ledger, and the checkpoint of its totals', () => {
  const box = oldHome();
  const events = [];
  expect([readLedger(box.machine, ({ event }) => events.push(event)), events]).toEqual([0, ['rules', 'replace']]);
  // The checkpoint has only tokens, so the dollars come from the ledger.
  const saved = dollarsSavedIn(box.machine, '061oq4r1yow70x', defaultSettings());
  expect(saved).toBeCloseTo(((1488 - 50 - 395) * 3.75) / 1e6, 6);
});

test('a pack', () => {
  const pack = loadPack(`${SAMPLES}/conversation.pack`);
  const records = [...pack.records()].map(([, record]) => record);
  expect(records.map(({ role }) => role)).toEqual(['user', 'tool', 'tool', 'assistant']);
  expect([records[0].text, records[2].output, pack.damage]).toEqual(['Mend the café', 'same '.repeat(100), []]);
});

test('what is kept under the hash of a path: the backup of a shrunk file, and the memory of a project', () => {
  const box = oldHome();
  expect(hashText('/home/dev/app')).toBe('0ucwt6p14qy3va');
  const file = box.write('app/CLAUDE.md', 'Run tests.\n');
  const backup = '0pvlkob0c03zve-007yllq08iq0mm.bak';
  box.write(`.local/share/tersel/markdown/v1/${hashText(file)}/${backup}`, box.read(`markdown/${backup}`));
  expect(box.tersel(['compress-md', '--restore', file]).status).toBe(0);
  expect(box.read('app/CLAUDE.md')).toBe('Please run the tests.\n');
  // A memory that all clients shared goes only to the client of its pack, and without its prose.
  const { id, header } = loadPack(`${SAMPLES}/conversation.pack`);
  box.write(`.local/share/tersel/packs/${id}.pack`, readFileSync(`${SAMPLES}/conversation.pack`));
  const text = `[tersel: last conversation here, 2026-12-25. Done: Fixed a.ts. More: tersel map ${id}]`;
  const note = JSON.stringify({ ...JSON.parse(box.read('memory.json')), time: Date.now(), text });
  box.write(`.local/state/tersel/handover/${hashText(box.project)}-memory.json`, note);
  const memoryFor = (client) => readMemory({ machine: box.machine, client, id: 's' }, loadSettings(box.machine));
  expect(memoryFor(header.client)).toBe(`[tersel: last conversation here, 2026-12-25. More: tersel map ${id}]`);
  expect(memoryFor('other')).toBeUndefined();
});

test("a conversation's state, recent outputs and calls, the error log and the update check", () => {
  const { machine } = oldHome();
  const conversation = { machine, client: 'claude', id: 's' };
  expect(readState(conversation)).toMatchObject({ mode: 'off', told: 'rules' });
  expect(readRecent(conversation)).toMatchObject([{ label: 'job' }]);
  expect(recentCalls(conversation)).toMatchObject([{ kind: 'shell' }]);
  expect(readErrors(machine)).toMatchObject([{ client: 'claude', message: expect.stringContaining('not a JSON') }]);
  expect(updateNotice(machine)).toContain('tersel 999.0.0 is available');
});

describe('a home with a carried conversation, deferred tools, a handover and an accepted trim', () => {
  /** The program's bundles and the clients' plugins and commands are left out, to keep the samples small. */
  const carriedHome = () => oldHome('scripts/compatibility/fixtures/version-1-carried', 1798914253608);
  const TRANSCRIPT = '.claude/projects/app/s.jsonl';
  const PACK = 'ixvnx1';
  const USER_FILES = {
    '.claude/settings.json': '{\n    "model": "mine"\n}',
    '.codex/config.toml': 'model = "mine"\n\n[mcp_servers.idle]\ncommand = "idle" # mine\n',
    '.codex/AGENTS.md': 'mine',
    '.pi/agent/settings.json': '{ "theme": "mine" }\n',
  };

  function succeed(box, ...args) {
    const { status, stdout, stderr } = box.tersel(args);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  test.each([[[]], [['update']], [['update', 'trim --undo']]])('is uninstalled exactly, after %j', (commands) => {
    const box = carriedHome();
    for (const command of commands) succeed(box, ...command.split(' '));
    succeed(box, 'uninstall', '--purge');
    for (const [path, text] of Object.entries(USER_FILES)) expect(box.read(path)).toBe(text);
    const left = Object.keys(box.snapshot()).filter((path) => !path.endsWith('/'));
    const others = [TRANSCRIPT, '.claude/skills/idle/SKILL.md', 'app/.git/HEAD', 'app/.tersel/config.json'];
    expect(left.sort()).toEqual([...Object.keys(USER_FILES), ...others].sort());
  });

  test('an update keeps the trim and all that was stored, and the trim can then be undone', () => {
    const box = carriedHome();
    const folders = ['state/tersel/conversations', 'state/tersel/handover', 'share/tersel/packs', 'share/tersel/kept'];
    const stored = () => folders.map((folder) => box.snapshot(join('.local', folder)));
    const before = stored();
    succeed(box, 'update');
    expect(stored()).toEqual(before);
    expect(box.read('.claude/settings.json')).toContain('name-only');
    expect(succeed(box, 'trim', '--undo')).toContain('removes mcp_servers.idle.enabled = false');
    expect(box.read('.claude/settings.json')).not.toContain('name-only');
    expect(box.read('.codex/config.toml')).not.toContain('enabled = false');
  });

  test('the ledger gives the figures that the release gave', () => {
    expect(JSON.parse(succeed(carriedHome(), 'stats', '--json'))).toMatchObject({
      calls: 2,
      tokensSaved: 263413,
      netTokensSaved: 261441,
      damagedLines: 0,
      carries: { count: 1, requests: 2, tokensSaved: 255_000, dollars: 0.06075 },
      deferred: { requests: 2, tokensSaved: 6760, dollars: 0.013689 },
    });
  });

  test('the carried conversation is searched, keeps its deferred tools, and is carried again', async () => {
    const box = carriedHome();
    const session = { session_id: 's', transcript_path: join(box.home, TRANSCRIPT) };
    const send = (event) => answer(claude, { ...session, hook_event_name: event }, box.machine);
    expect(succeed(box, 'search', PACK, 'refused')).toContain('ERROR cart refused');
    expect(await send('tersel.defer')).toEqual({
      tools: ['Workflow', 'ScheduleWakeup', 'ReportFindings', 'ListAgents'],
    });

    let parentUuid = JSON.parse(box.read(TRANSCRIPT).trim().split('\n').at(-1)).uuid;
    const log = (uuid, type, content) => {
      const row = { uuid, parentUuid, type, sessionId: 's', message: { id: uuid, role: type, content } };
      appendFileSync(session.transcript_path, `${JSON.stringify(row)}\n`);
      parentUuid = uuid;
    };
    for (const id of ['basket', 'bag', 'box']) {
      log(`${id}-asked`, 'user', `Now the ${id}`);
      log(`${id}-call`, 'assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command: `./${id}` } }]);
      log(`${id}-result`, 'user', [{ type: 'tool_result', tool_use_id: id, content: noisyLog(60_000) }]);
      log(`${id}-done`, 'assistant', 'Done.');
    }
    const carry = JSON.stringify(await send('tersel.carry'));
    expect(carry).toContain(`carried history of pack ${PACK}`);
    expect(carry).toContain('Speed up the cart');
    expect(carry).toContain('Now the box');
    expect(readErrors(box.machine)).toEqual([]);
  });

  test("the handover goes to the client's next conversation", async () => {
    const { machine } = carriedHome();
    machine.env.TERSEL_TAKE_HANDOVER = 'true';
    const send = (event) => answer(codex, { session_id: 'next', ...event }, machine);
    await send({ hook_event_name: 'SessionStart', source: 'clear' });
    expect(JSON.stringify(await send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go on' }))).toContain(
      'Mend the till',
    );
  });

  test('the account of the carry, saved originals, signs of life, trusted settings and declined clients', () => {
    const { machine } = carriedHome();
    expect(readAccount({ machine, client: 'claude', id: 's' })).toMatchObject({ removedTokens: 130_000 });
    expect(readLast({ machine, client: 'pi', id: 'p' })).toMatchObject({ label: 'job' });
    expect(listOriginals(machine)).toHaveLength(2);
    expect(signsOfLife(machine, 'claude')).toMatchObject([{ name: 's' }]);
    expect(loadSettings(machine).persona).toBe('ultra');
    expect(readDeclined(machine)).toEqual(['amp']);
  });
});
