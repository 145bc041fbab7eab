import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { converse, installFromTarball, makeClientSandbox, runInstalled } from '../../../scripts/testing/rig/driver.ts';
import { claudeDriver as claude } from '../../../scripts/testing/rig/drivers/claude.ts';
import { codexDirectDriver, codexScriptDriver } from '../../../scripts/testing/rig/drivers/codex.ts';
import { firstRequest, requestTokens, toolsOf } from '../../../scripts/testing/rig/request-size.ts';
import { FILES, prepare, SUBJECTS } from '../../../scripts/testing/rig/subjects.ts';
import { findTranscripts } from '../transcripts/find.ts';

const COPIES = [1, 2, 3, 4];
const describeSkill = (name) => `Use this ${name} skill when a release is to be shipped, watched and rolled back`;
const skillFile = (name) => `---\nname: ${name}\ndescription: ${describeSkill(name)}\n---\nThe steps of ${name}.\n`;

/** Gives the one real conversation four older copies, which is the least history that `trim` goes by. */
function addHistory(box) {
  const [{ path, id }] = findTranscripts(box.machine);
  const time = new Date(Date.now() - 8 * DAY_MS);
  if (path.endsWith('.db')) {
    const script = `import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
table = 'session_v2' if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'session_v2'").fetchall() else 'session'
db.execute(f'CREATE TEMP TABLE copy AS SELECT * FROM {table} WHERE parent_id IS NULL')
for n in ${JSON.stringify(COPIES)}:
    db.execute("UPDATE copy SET id = id || ?, time_updated = ${time.getTime()}", [str(n)])
    db.execute(f'INSERT INTO {table} SELECT * FROM copy')
db.commit()`;
    return expect(box.run(['python3', '-c', script, path]).stderr).toBe('');
  }
  for (const copy of COPIES) {
    // Gemini CLI has only the start of the id in the file's name.
    const rename = (text) => text.replaceAll(id.slice(0, 8), String(copy).repeat(8));
    utimesSync(box.write(rename(path), rename(readFileSync(path, 'utf8'))), time, time);
  }
}

function tersel(box, ...args) {
  const { status, stdout, stderr } = runInstalled(box, [...args, '--json']);
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout).clients?.[0];
}

function expectNear(estimate, real, share) {
  expect(Math.abs(estimate / real - 1), `${estimate} for ${real}`).toBeLessThan(share);
}

const namesOf = ({ proposals }) => proposals.map(({ kind, name }) => `${kind}:${name}`);

test('Claude Code: the first request is at most 65% of a bare one, and a skill listed by name still runs', async () => {
  const box = makeClientSandbox();
  box.write('.claude/skills/ship/SKILL.md', skillFile('ship'));
  const bare = requestTokens(firstRequest(await converse(claude, box)));
  addHistory(box);
  installFromTarball(box, ['--only', 'claude']);
  expect(tersel(box, 'context').parts).toContainEqual(expect.objectContaining({ name: 'Workflow', deferred: true }));
  const installed = requestTokens(firstRequest(await converse(claude, box)));
  const { tokens } = tersel(box, 'trim', '--yes');
  const { total } = tersel(box, 'context');

  const steps = [{ tool: 'Skill', input: { skill: 'ship' } }];
  const run = await converse(claude, box, { steps });
  const trimmed = requestTokens(firstRequest(run));
  expect(trimmed / bare).toBeLessThanOrEqual(0.65);
  expect(firstRequest(run).text).toMatch(/^- ship$/m);
  expect(run.context).toContain('The steps of ship.');
  expectNear(tokens, installed - trimmed, 0.1);
  expectNear(total, trimmed, 0.1);
});

/** For each client: its skills folder, how the model uses a skill, and the tools and texts that must go. */
const CLIENTS = {
  claude: {
    skills: '.claude/skills',
    use: () => ({ tool: 'Skill', input: { skill: 'busy' } }),
    tools: ['Workflow', 'CronCreate', 'EnterWorktree', 'NotebookEdit'],
  },
  gemini: {
    skills: '.gemini/skills',
    use: () => ({ tool: 'activate_skill', input: { name: 'busy' } }),
    tools: [],
    texts: ['codebase_investigator'],
    args: ['--yolo'],
  },
  'copilot-cli': { skills: '.copilot/skills', use: () => ({ tool: 'skill', input: { skill: 'busy' } }), tools: [] },
  opencode: {
    skills: '.config/opencode/skills',
    use: () => ({ tool: 'skill', input: { name: 'busy' } }),
    tools: ['task', 'todowrite', 'webfetch'],
  },
  'opencode 2': {
    skills: '.config/opencode/skills',
    use: () => ({ tool: 'skill', input: { id: 'busy' } }),
    tools: ['subagent', 'webfetch'],
  },
  pi: {
    skills: '.agents/skills',
    use: (box) => ({ tool: 'read', input: { path: `${box.home}/.agents/skills/busy/SKILL.md` } }),
    tools: [],
  },
};

const sent = (request) => request.text + JSON.stringify(toolsOf(request));

test.each(Object.keys(CLIENTS))('%s: what is unused leaves the request, and what is used stays', async (name) => {
  const { skills, use, tools, texts = [], args } = CLIENTS[name];
  const subject = SUBJECTS.find((one) => one.name === name);
  const { id, driver } = subject;
  const box = prepare(subject);
  for (const skill of ['idle', 'busy']) box.write(`${skills}/${skill}/SKILL.md`, skillFile(skill));
  installFromTarball(box, ['--only', id]);
  const before = firstRequest(await converse(driver, box, { steps: [use(box)], args }));
  addHistory(box);
  const { total } = tersel(box, 'context', '--start-servers');
  const trimmed = tersel(box, 'trim', '--yes', '--start-servers');
  expect(namesOf(trimmed)).toEqual(expect.arrayContaining(['skill:idle', 'mcp:demo']));

  // The rig's plugin would wait for the server that is now off.
  const waiter = join(box.home, '.config/opencode/plugins/wait.js');
  const held = existsSync(waiter) ? readFileSync(waiter) : undefined;
  rmSync(waiter, { force: true });
  const after = firstRequest(await converse(driver, box, { args }));
  for (const gone of [describeSkill('idle'), 'Report on a job', ...texts, ...tools.map((tool) => `"name":"${tool}"`)])
    expect([sent(before).includes(gone), sent(after).includes(gone)], gone).toEqual([true, false]);
  expect(sent(after)).toContain(describeSkill('busy'));
  for (const proposal of trimmed.proposals) expect(after.text).not.toContain(`<name>${proposal.name}</name>`);
  const saved = requestTokens(before) - requestTokens(after);
  expectNear(trimmed.tokens, saved, 0.3);
  expectNear(total, requestTokens(before), 0.1);
  const { byLever } = JSON.parse(runInstalled(box, ['stats', '--json']).stdout);
  expectNear(byLever.find(({ lever }) => lever === 'trim').netTokensSaved, saved, 0.3);

  tersel(box, 'trim', '--undo');
  if (held) box.write(waiter, held);
  await converse(driver, box, { steps: [driver.mcp(join(box.project, 'small'))], args });
  const again = namesOf(tersel(box, 'trim'));
  expect([again.includes('skill:idle'), again.includes('mcp:demo')]).toEqual([true, false]);
});

test('Codex: subagents and a server go, it compacts at the new threshold, and output shrinks', async () => {
  const box = prepare(SUBJECTS.find(({ id }) => id === 'codex'));
  box.write('.codex/config.toml', box.read('.codex/config.toml').replace('required = true\n', ''));
  installFromTarball(box, ['--only', 'codex']);
  const long = ({ shell }) => ({ ...shell('echo hi'), inputTokens: 160_000 });
  const compacts = ({ requests }) => requests.some(({ text }) => /context checkpoint compaction/i.test(text));
  const before = await converse(codexScriptDriver, box, { steps: [long(codexScriptDriver)] });
  addHistory(box);
  // Compacting is proposed only if a conversation went on for long enough to repay it.
  const usage = (input_tokens) =>
    `${JSON.stringify({ type: 'token_usage_record', payload: { usage: { input_tokens } } })}\n`;
  const sizes = [10_000, ...Array.from({ length: 20 }, (_, at) => 160_000 + at)];
  box.write('.codex/sessions/2020/01/01/rollout-2020-01-01T00-00-00-long.jsonl', sizes.map(usage).join(''));
  const { total } = tersel(box, 'context');
  expect(namesOf(tersel(box, 'trim', '--yes')).sort()).toEqual([
    'mcp:demo',
    'setting:compaction',
    'setting:direct-tools',
    'tool:subagents',
  ]);

  const steps = [codexDirectDriver.shell('node print.js passing 0'), long(codexDirectDriver)];
  const after = await converse(codexDirectDriver, box, { steps });
  expect([compacts(before), compacts(after)]).toEqual([false, true]);
  expect(after.requests[1].results[0].text.length).toBeLessThan(FILES.passing.length / 2);
  expect(sent(firstRequest(before))).toContain('spawn_agent');
  expect(sent(firstRequest(after))).not.toMatch(/spawn_agent|mcp__demo/);
  const size = requestTokens(firstRequest(before));
  expect(size - requestTokens(firstRequest(after))).toBeGreaterThan(1400);
  expectNear(total, size, 0.1);
});
