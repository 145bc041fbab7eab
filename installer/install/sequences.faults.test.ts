import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { appendItem, setValue } from '../../hooks/platform/jsonc/edit.ts';
import { parseObject } from '../../hooks/platform/jsonc/parse.ts';
import { checkToml } from '../../hooks/platform/toml.ts';
import { EXHAUSTIVE } from '../../scripts/testing/faults/inject.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { parseArgs } from '../cli/args.ts';
import { SUBCOMMANDS } from '../commands/index.ts';

// The installer runs in this process, where the bundles are not beside it.
vi.mock('./program/program.ts', async (original) => ({
  ...(await original()),
  readAsset: (name) => readFileSync(join('dist', name), 'utf8'),
}));

const IDS = ['claude', 'codex', 'cursor', 'copilot-cli', 'gemini', 'pi', 'opencode', 'droid', 'qwen', 'kiro', 'kilo'];
const DATA = '.local/share/tersel';
const OURS = /tersel|BASH_MAX_OUTPUT_LENGTH|direct_only_tool_namespaces/;

const USER_FILES = {
  '.claude/settings.json': '\uFEFF{\r\n\t"statusLine": { "type": "command", "command": "echo \'it\'" } // mine\r\n}',
  '.codex/hooks.json': '{ "hooks": { "SessionStart": [{ "hooks": [{ "command": "mine" }] }] } }\n',
  '.codex/config.toml': '# mine\u00a0too\nmodel = "x"',
  '.codex/AGENTS.md': '# Mine\r\nno final break',
  '.cursor/hooks.json': '{\n  "version": 1,\n  "hooks": { "stop": [{ "command": "mine" }] }\n}\n',
  '.copilot/settings.json': '{"theme":"dark"}',
  '.pi/agent/settings.json': '{ "packages": ["./mine"] }',
  '.claude/commands/toggle.md': 'my own command\n',
  'app/AGENTS.md': 'ours, as a team\n',
};

const inFiles = (paths, change) => paths.map((path) => ({ path, change }));
const MARKDOWN = ['.codex/AGENTS.md', 'app/AGENTS.md'];

/** Each puts a new word in a file. After these it must stay in that file. */
const EDITS_BESIDE = [
  ...inFiles(MARKDOWN, (text, word) => `${text}\n${word}\n`),
  ...inFiles(MARKDOWN, (text, word) => `${word}\n${text}`),
  ...inFiles(['.claude/settings.json', '.copilot/settings.json'], (text, word) => setValue(text, ['env', word], '1')),
  ...inFiles(['.codex/hooks.json', '.cursor/hooks.json'], (text, word) =>
    appendItem(text, ['hooks', 'PostToolUse'], { hooks: [{ command: word }] }),
  ),
  ...inFiles(['.codex/hooks.json'], (text, word) => text.replace(/"timeout": ?20\s*\}/, `$&, {"command":"${word}"}`)),
  ...inFiles(['.codex/config.toml'], (text, word) => `${text}\n[${word}]\na = 1\n`),
];

/** These change a part of tersel's, so the word may end up in a saved copy. */
const EDITS_INSIDE = [
  ...inFiles(MARKDOWN, (text, word) => text.replace('<!-- tersel:end', `- ${word}\n$&`)),
  ...inFiles([...MARKDOWN, 'app/.kiro/steering/tersel.md'], (text, word) => text.replace('Lead with', `$& ${word}`)),
  ...inFiles(['.codex/hooks.json'], (text, word) => text.replace(/"timeout": ?20/, `"${word}": 1, $&`)),
  ...inFiles(['.copilot/settings.json'], (text, word) => text.replace(/"type": ?"command"/, `"${word}": 1, $&`)),
  ...inFiles(['.codex/config.toml'], (text, word) => text.replace('[mcp_servers.tersel]', `$&\n${word} = 1`)),
  ...inFiles(['.codex/config.toml'], (text, word) => text.replace(/^command = .*/m, `$& # ${word}`)),
  ...inFiles(['.claude/skills/tersel/hooks/hooks.json'], (text, word) => setValue(text, [word], 1)),
  ...inFiles(['.claude/commands/carry.md', '.qwen/rules/tersel.md'], (text, word) => `${text}${word}\n`),
];
const EDITS = [...EDITS_BESIDE, ...EDITS_INSIDE];

const some = fc.subarray(IDS, { minLength: 1 }).map((ids) => ['--only', ids.join(',')]);
const command = fc.oneof(
  some,
  some.map((only) => ['uninstall', ...only]),
  fc.constantFrom([], ['update'], ['uninstall']),
  fc.constantFrom(['--only', 'claude,codex', '--statusline', '--codex-direct-tools'], ['update', '--no-statusline']),
);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ run: command }) },
  { weight: 4, arbitrary: fc.record({ edit: fc.noBias(fc.nat(EDITS.length - 1)) }) },
  { weight: 2, arbitrary: fc.record({ lose: fc.constantFrom(`${DATA}/install.json`, `${DATA}/program`) }) },
  { weight: 1, arbitrary: fc.constant({ move: true }) },
);
const story = fc.record({
  present: fc.subarray(Object.keys(USER_FILES)),
  linked: fc.boolean(),
  first: fc.oneof(some, fc.constant(['--only', IDS.join(',')])),
  steps: fc.array(step, { minLength: 2, maxLength: 10, size: 'max' }),
});

async function tersel({ machine }, args) {
  const { subcommand, flags, operands } = parseArgs(args, SUBCOMMANDS);
  let printed = '';
  const terminal = { paint: (_, text) => text, report: (_, describe) => (printed = describe().join('\n')) };
  const values = (flag) => flags.get(flag) ?? [];
  const value = (flag) => values(flag).at(-1);
  const has = (flag) => flags.has(flag);
  const status = await subcommand.run({ machine, terminal, operands, has, values, value, program: 'tersel' });
  expect(status, `${args.join(' ')}\n${printed}`).toBe(0);
}

/** The home is copied to another path, with all that is in it. */
function move(box) {
  const next = makeSandbox({ homeName: "Ann O'Neil" });
  cpSync(box.home, next.home, { recursive: true, verbatimSymlinks: true });
  return next;
}

/** Matches a value to which the user has added properties or items. */
function atLeast(value) {
  if (Array.isArray(value)) return expect.arrayContaining(value);
  if (typeof value !== 'object') return value;
  return expect.objectContaining(Object.fromEntries(Object.entries(value).map(([key, one]) => [key, atLeast(one)])));
}

async function play({ present, linked, first, steps }) {
  let box = makeSandbox();
  for (const path of present) box.write(path, USER_FILES[path]);
  if (linked && present.includes('.codex/AGENTS.md')) {
    mkdirSync(join(box.home, '.factory'));
    symlinkSync('../.codex/AGENTS.md', join(box.home, '.factory/AGENTS.md'));
  }
  const words = [];
  await tersel(box, first);
  for (const [at, { run, edit, lose, move: moves }] of steps.entries()) {
    if (run) await tersel(box, run);
    if (lose) rmSync(join(box.home, lose), { recursive: true, force: true });
    if (moves) box = move(box);
    const { path, change } = EDITS[edit] ?? {};
    if (!path || !existsSync(join(box.home, path))) continue;
    const word = `word${at}x`;
    const [, bom, text] = /^(\uFEFF?)([\s\S]*)$/.exec(box.read(path));
    box.write(path, bom + change(text, word));
    if (box.read(path).includes(word)) words.push({ word, path, inside: edit >= EDITS_BESIDE.length });
  }
  await tersel(box, ['uninstall']);
  return { box, words };
}

test("no sequence leaves an entry of tersel's behind, or loses anything of the user's", async () => {
  const property = fc.asyncProperty(story, async (told) => {
    const { box, words } = await play(told);
    const files = Object.entries(box.snapshot()).filter(([path]) => !path.endsWith('/'));
    const edited = (path) => words.some((one) => one.path === path);
    // A file of tersel's own that the user has edited is theirs to keep, unless it starts the program.
    const theirs = (path, text) => edited(path) && /(?:carry|tersel)\.md$/.test(path) && !text.includes('tersel/hook');
    const left = files.filter(([path, text]) => OURS.test(path + text) && !theirs(path, text));
    const saved = files.filter(([path]) => path.startsWith(`${DATA}/kept/`)).join();
    const others = left.map(([path]) => path).filter((path) => !path.startsWith(`${DATA}/kept/`));
    expect(others).toEqual(saved ? [`${DATA}/purge.cjs`] : []);

    const textOf = (path) => (existsSync(join(box.home, path)) ? box.read(path) : '');
    expect(words.filter(({ word, path, inside }) => !(textOf(path) + (inside ? saved : '')).includes(word))).toEqual(
      [],
    );
    if (!words.some(({ inside }) => inside)) expect(saved).toBe('');
    for (const path of told.present) {
      const before = USER_FILES[path];
      const parse = (text) => parseObject(path, text.replace('\uFEFF', ''));
      if (!edited(path)) expect(box.read(path)).toBe(before);
      else if (path.endsWith('.json')) expect(parse(box.read(path))).toEqual(atLeast(parse(before)));
      else expect(box.read(path)).toContain(before);
    }
    checkToml(textOf('.codex/config.toml'));
  });
  await fc.assert(property, { seed: 15, numRuns: EXHAUSTIVE ? 200 : 10 });
});
