import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hashText } from '../../../hooks/compress/hash.ts';
import { readState } from '../../../hooks/conversation/state.ts';
import { readLedger } from '../../../hooks/ledger/ledger.ts';
import { loadFilters, trustPath } from '../../../hooks/levers/output/filters.ts';
import { readRecent } from '../../../hooks/levers/output/recent.ts';
import { recentCalls } from '../../../hooks/levers/rules/call-log.ts';
import { dollarsSavedIn } from '../../../hooks/levers/totals.ts';
import { loadPack } from '../../../hooks/packs/load.ts';
import { readErrors } from '../../../hooks/platform/error-log.ts';
import { defaultSettings, loadSettings, readLayers, unknownKeys } from '../../../hooks/settings/load.ts';
import { readMemory } from '../../../hooks/storage/handover.ts';
import { updateNotice } from '../../../installer/install/program/newer-version.ts';
import { makeSandbox } from '../rig/sandbox.ts';

/** A home as version 1 of each format left it. Users have such files, so these samples are never written again. */
const SAMPLES = 'scripts/compatibility/fixtures/version-1';
const WRITTEN = 1_798_185_600_000;

/** In the samples' names `_` stands for a leading dot, so that no tool takes them for its own settings. */
function oldHome() {
  const box = makeSandbox();
  for (const name of readdirSync(SAMPLES, { recursive: true })) {
    if (!statSync(join(SAMPLES, name)).isFile()) continue;
    const text = readFileSync(join(SAMPLES, name), 'latin1').replaceAll('{home}', box.home);
    box.write(name.replace(/(?<=^|\/)_/g, '.'), Buffer.from(text, 'latin1'));
  }
  vi.setSystemTime(WRITTEN);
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
