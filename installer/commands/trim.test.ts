import { utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../hooks/platform/time.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { trimProposals } from '../analysis/context/proposals.ts';

const SETTINGS = '.claude/settings.json';
const CONFIG = '.codex/config.toml';
const skill = (name) => `---\nname: ${name}\ndescription: Use this when a release is to be shipped and watched\n---\n`;
const call = (name, input = {}) => ({ type: 'assistant', message: { content: [{ type: 'tool_use', name, input }] } });
const typed = (content) => ({ type: 'user', message: { content } });

const TRANSCRIPTS = {
  claude: (id) => `.claude/projects/app/${id}.jsonl`,
  codex: (id) => `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`,
  gemini: (id) => `.gemini/tmp/app/chats/session-1-${id}.jsonl`,
  'copilot-cli': (id) => `.copilot/session-state/${id}/events.jsonl`,
  pi: (id) => `.pi/agent/sessions/app/1_${id}.jsonl`,
};

function log(box, path, daysAgo, rows) {
  const time = new Date(Date.now() - daysAgo * DAY_MS);
  utimesSync(box.write(path, rows.map((row) => `${JSON.stringify(row)}\n`).join('')), time, time);
}

function homeWith(id, ages = [1, 2, 3, 4, 10]) {
  const box = makeSandbox();
  for (const [at, age] of ages.entries()) log(box, TRANSCRIPTS[id](`c${at}`), age, [typed('hello')]);
  return box;
}

const proposed = (box, id) => trimProposals(box.machine, [id]).map(({ kind, name }) => `${kind}:${name}`);

function succeed(box, ...args) {
  const { status, stdout, stderr } = box.tersel(args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test.each([[[]], [[1, 2, 3, 10]], [[0, 1, 2, 3, 4, 5]], [[1, 40, 41, 42, 43]]])(
  'conversations of %j days ago are too little history',
  (ages) => {
    expect(succeed(homeWith('claude', ages), 'trim', '--only', 'claude', '--yes')).toMatch(/too little history/);
  },
);

test('nothing is proposed that was used lately, in any way, or that is set on purpose, or that is ours', () => {
  const box = homeWith('claude');
  const names = ['idle', 'stale', 'called', 'typed', 'read', 'delegated', 'unlogged', 'chosen', 'preloaded'];
  for (const name of names) box.write(`.claude/skills/${name}/SKILL.md`, skill(name));
  const mcpServers = { idle: {}, 'my.db': {}, files: {}, listed: {}, tersel: {}, team: {}, far: {} };
  const projects = { [dirname(box.write('other/.mcp.json', '{"mcpServers":{"far":{}}}'))]: {} };
  box.write(
    '.claude.json',
    JSON.stringify({ mcpServers, projects, skillUsage: { unlogged: { lastUsedAt: Date.now() } } }),
  );
  box.write('app/.mcp.json', JSON.stringify({ mcpServers: { team: {} } }));
  box.write(SETTINGS, JSON.stringify({ allowedMcpServers: [{ serverName: 'listed' }] }));
  box.write('app/.claude/settings.local.json', JSON.stringify({ skillOverrides: { chosen: 'on' } }));
  log(box, TRANSCRIPTS.claude('old'), 31, [call('Skill', { skill: 'stale' })]);
  log(box, TRANSCRIPTS.claude('new'), 29, [
    call('Skill', { skill: 'called' }),
    typed('<command-message>typed</command-message>\n<command-name>/typed</command-name>'),
    call('Read', { file_path: `${box.home}/.claude/skills/read/SKILL.md` }),
    call('ReadMcpResourceTool', { server: 'files' }),
  ]);
  log(box, '.claude/projects/app/new/subagents/agent-a.jsonl', 29, [
    call('Skill', { skill: 'delegated' }),
    call('mcp__my_db__query'),
    { ...typed(`Base directory for this skill: ${box.home}/.claude/skills/preloaded\n\nSee /idle`), isMeta: true },
  ]);
  const all = proposed(box, 'claude');
  expect(all.filter((one) => names.includes(one.replace('skill:', ''))).sort()).toEqual(['skill:idle', 'skill:stale']);
  expect(all.filter((one) => one.startsWith('mcp:'))).toEqual(['mcp:idle']);
  expect(all).toContain('skill:dataviz');
});

test('one run without the tool search does not make tools worth denying, but a habit of it does', () => {
  const tool = (name) => ({ name, description: 'word '.repeat(300) });
  const shape = (...names) => [{ type: 'api-request-shape', shape: { tools: names.map(tool) } }];
  const box = homeWith('claude', [10]);
  const runs = (ages, rows) => ages.map((age) => log(box, TRANSCRIPTS.claude(`run${age}`), age, rows));
  runs([2, 3, 4, 5], shape('Bash', 'ToolSearch'));
  runs([1], shape('Bash', 'Workflow', 'NotebookEdit'));
  expect(proposed(box, 'claude')).not.toContain('tool:Workflow');
  runs([2, 3], shape('Bash', 'Workflow', 'NotebookEdit'));
  expect(proposed(box, 'claude')).toContain('tool:Workflow');
});

test("it does not put back what the user took out of the install's settings", () => {
  const box = homeWith('claude');
  succeed(box, '--only', 'claude');
  const edited = '{\n  "env": { "MINE": "1" }\n}\n';
  box.write(SETTINGS, edited);
  succeed(box, 'trim', '--yes', 'dataviz');
  expect(JSON.parse(box.read(SETTINGS))).toEqual({ env: { MINE: '1' }, skillOverrides: { dataviz: 'name-only' } });
  succeed(box, 'trim', '--undo');
  expect(box.read(SETTINGS)).toBe(edited);
});

const servers = JSON.stringify({ mcpServers: { idle: {}, busy: {}, tersel: {} } });
const OTHERS = {
  gemini: {
    files: { '.gemini/settings.json': servers },
    skills: '.gemini/skills',
    row: {
      type: 'gemini',
      toolCalls: [{ name: 'mcp_busy_go' }, { name: 'activate_skill', args: { name: 'busy' } }],
    },
  },
  'copilot-cli': {
    files: { '.copilot/mcp-config.json': servers },
    skills: '.agents/skills',
    row: { data: { toolRequests: [{ name: 'busy-go' }, { name: 'skill', arguments: { skill: 'busy' } }] } },
  },
  pi: {
    files: { '.pi/agent/mcp.json': servers },
    skills: '.pi/agent/skills',
    row: {
      message: {
        content: [{ type: 'toolCall', arguments: { code: 'tools.mcp__busy__go(); read("skills/busy/SKILL.md")' } }],
      },
    },
  },
};

test.each(Object.keys(OTHERS))("%s: the user's unused skill and server go, and the project's stay", (id) => {
  const { files, skills, row } = OTHERS[id];
  const box = homeWith(id);
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  for (const name of ['idle', 'busy']) box.write(`${skills}/${name}/SKILL.md`, skill(name));
  box.write('app/.agents/skills/team/SKILL.md', skill('team'));
  log(box, TRANSCRIPTS[id]('new'), 0, [row]);
  expect(proposed(box, id).filter((one) => /idle|busy|team|tersel/.test(one))).toEqual(['skill:idle', 'mcp:idle']);
});

test('it changes nothing without consent', () => {
  const box = homeWith('claude');
  expect(box.tersel(['trim', '--yes']).stdout).toMatch(/first run: .*tersel\.js --only claude/);
  succeed(box, '--only', 'claude');
  const installed = box.snapshot();
  expect(succeed(box, 'trim')).toMatch(/dataviz +list by name only[\s\S]*Given up[\s\S]*Nothing was changed/);
  expect(succeed(box, 'trim', '--dry-run', '--yes')).toContain('"dataviz": "name-only"');
  const [{ proposals }] = JSON.parse(succeed(box, 'trim', '--json')).clients;
  expect(proposals[0]).toMatchObject({ name: 'workflow-authoring', basis: 'pinned', applied: false });
  expect(box.tersel(['trim', '--yes', 'datavis']).stderr).toMatch(/"datavis" is not the name/);
  expect(box.snapshot()).toEqual(installed);
});

test('a trim outlasts an install and an update', () => {
  const box = homeWith('claude');
  succeed(box, '--only', 'claude');
  succeed(box, 'trim', '--yes');
  const trimmed = box.read(SETTINGS);
  expect(trimmed).toContain('"dataviz": "name-only"');
  for (const command of ['install', 'update', 'doctor']) succeed(box, command);
  expect(succeed(box, 'trim', '--yes')).toMatch(/nothing to trim/);
  expect(box.read(SETTINGS)).toBe(trimmed);
});

test('a trim is undone to the byte, by name, as a whole or by an uninstall', () => {
  const box = homeWith('claude');
  const original = '\uFEFF{\r\n    "model": "opus"\r\n}';
  box.write(SETTINGS, original);
  succeed(box, '--only', 'claude');
  const clientFiles = box.snapshot('.claude');
  succeed(box, 'trim', '--yes');
  succeed(box, 'trim', '--undo', 'dataviz');
  expect(proposed(box, 'claude')).toEqual(['skill:dataviz']);
  succeed(box, 'trim', '--undo');
  expect(box.snapshot('.claude')).toEqual(clientFiles);
  succeed(box, 'trim', '--yes');
  succeed(box, 'uninstall');
  expect(box.read(SETTINGS)).toBe(original);
});

test('what the user takes back or changes by hand is neither redone nor proposed again', () => {
  const box = homeWith('claude');
  succeed(box, '--only', 'claude');
  succeed(box, 'trim', '--yes', 'dataviz', 'loop', 'init');
  const settings = JSON.parse(box.read(SETTINGS));
  const edited = JSON.stringify({ ...settings, skillOverrides: { loop: 'off', init: 'name-only' } });
  box.write(SETTINGS, edited);
  for (const command of ['doctor', 'update']) succeed(box, command);
  expect(box.read(SETTINGS)).toBe(edited);
  expect(proposed(box, 'claude')).not.toContain('skill:dataviz');
  succeed(box, 'uninstall');
  expect(JSON.parse(box.read(SETTINGS))).toEqual({ skillOverrides: { loop: 'off' } });
});

test('a damaged or read-only settings file is named and left alone', () => {
  const box = homeWith('gemini');
  succeed(box, '--only', 'gemini');
  for (const [text, mode, fault] of [
    ['{"skills":', 0o644, /settings\.json/],
    ['{}', 0o444, /settings\.json is read-only/],
  ] as const) {
    box.run(['/bin/chmod', mode.toString(8), box.write('.gemini/settings.json', text)]);
    const { status, stdout } = box.tersel(['trim', '--yes']);
    expect([status, box.read('.gemini/settings.json')]).toEqual([1, text]);
    expect(stdout).toMatch(fault);
  }
  expect(succeed(box, 'trim', '--undo')).toMatch(/Nothing is trimmed/);
});

test.each([
  '',
  '# Mine\n[mcp_servers.idle]\ncommand = "x"',
  '#:schema s\r\nmodel = "m" # mine\r\n\r\n[mcp_servers.idle]\r\ncommand = "x"\r\n',
])('Codex: %j gets the threshold and direct tools, and gets its bytes back', (original) => {
  const box = homeWith('codex');
  box.write(CONFIG, original);
  succeed(box, '--only', 'codex');
  const installed = box.read(CONFIG);
  succeed(box, 'trim', '--yes');
  const trimmed = box.read(CONFIG);
  expect(trimmed).toMatch(/^[^[]*model_auto_compact_token_limit = 150000\r?\n/);
  expect(trimmed).toMatch(/\[agents\]\r?\nenabled = false/);
  expect(trimmed).toContain('direct_only_tool_namespaces');
  succeed(box, 'update');
  expect([box.read(CONFIG), proposed(box, 'codex')]).toEqual([trimmed, []]);
  succeed(box, 'trim', '--undo');
  succeed(box, 'update');
  expect(box.read(CONFIG)).toBe(installed);
  succeed(box, 'trim', '--yes');
  succeed(box, 'uninstall');
  expect(box.read(CONFIG)).toBe(original);
});

test("Codex: the threshold's worth comes from the user's own request sizes, and their own values stay", () => {
  const box = homeWith('codex');
  const sizes = [10_000, 160_000, 170_000, 180_000, 190_000];
  const rows = sizes.map((input_tokens) => ({ type: 'token_usage_record', payload: { usage: { input_tokens } } }));
  log(box, TRANSCRIPTS.codex('long'), 0, rows);
  // Three requests lack 140,000 tokens each, and the summary's own request takes 160,000.
  expect(trimProposals(box.machine, ['codex'])[0]).toMatchObject({ name: 'compaction', tokens: 260_000 / 5 });
  box.write(
    CONFIG,
    'model_auto_compact_token_limit = 200000\n[agents]\nmax_threads = 2\n[features]\ncode_mode = true\n' +
      '[mcp_servers.on]\nenabled = true\n[mcp_servers.vital]\nrequired = true\n',
  );
  expect(proposed(box, 'codex')).toEqual([]);
});

test('a server is started only on request, and one that fails is named', () => {
  const box = homeWith('gemini');
  const server = box.write(
    'server.js',
    `require('fs').writeFileSync('started', '');
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, params } = JSON.parse(line);
  const result = { tools: [{ description: 'word '.repeat(100) }], nextCursor: params?.cursor ? undefined : 'more' };
  console.log(JSON.stringify({ id, result: id ? result : {} }));
});`,
  );
  const mcpServers = { paged: { command: 'node', args: [server] }, broken: { command: 'no-such-program' } };
  box.write('.gemini/settings.json', JSON.stringify({ mcpServers }));
  const sizes = ({ stdout }) => JSON.parse(stdout).clients[0].proposals.map(({ tokens }) => tokens);
  expect(sizes(box.tersel(['trim', 'mcp', '--json']))).toEqual([null, null]);
  expect(box.snapshot()).not.toHaveProperty('started');
  const measured = box.tersel(['trim', 'mcp', '--json', '--start-servers']);
  expect(sizes(measured)).toEqual([expect.closeTo(210, -1.5), null]);
  expect(measured.stderr).toMatch(/the MCP server broken was not counted/);
});

test("a project's server is never started", () => {
  const box = homeWith('claude');
  const server = (name) => ({ command: 'node', args: ['-e', `require('fs').writeFileSync('${name}', '')`] });
  box.write('.claude.json', JSON.stringify({ mcpServers: { mine: server('mine') } }));
  box.write('app/.mcp.json', JSON.stringify({ mcpServers: { theirs: server('theirs') } }));
  log(box, TRANSCRIPTS.claude('new'), 0, [{ type: 'api-request-shape', shape: { tools: [{ name: 'Bash' }] } }]);
  expect(succeed(box, 'context', '--only', 'claude', '--start-servers')).toMatch(/\? +mcp +theirs/);
  expect(['mine', 'theirs'].filter((name) => name in box.snapshot())).toEqual(['mine']);
});
