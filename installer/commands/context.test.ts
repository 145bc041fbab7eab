import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS } from '../../clients/registry.ts';
import { contextFiles } from '../../clients/shared/context/files.ts';
import { DAY_MS } from '../../hooks/platform/time.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { clientById } from '../install/record/selection.ts';

const SHARED = 'Run the whole suite before you open a pull request.';
const billOf = (box, id) => JSON.parse(box.tersel(['context', '--only', id, '--json']).stdout).clients[0];

test('it lists memory, imports, always-on rules and skills, largest first, and what is loaded twice', () => {
  const box = makeSandbox();
  box.write('.claude/CLAUDE.md', `- ${SHARED}\n`);
  box.write('app/CLAUDE.md', `${SHARED}\nSee @docs/big.md, not \`@docs/code.md\`.\n\n~~~\n@docs/code.md\n~~~\n`);
  box.write('app/docs/big.md', `@../CLAUDE.md\n${'word '.repeat(500)}`);
  box.write('app/docs/code.md', 'unused');
  box.write('app/AGENTS.md', 'not for this client');
  box.write('app/.claude/rules/all.md', 'Tabs.');
  box.write('app/.claude/rules/some.md', '---\r\npaths: ["*.go"]\r\n---\r\nGo.');
  box.write('app/.claude/skills/ship/SKILL.md', `---\nname: ship\ndescription: Ships\n---\n${'body '.repeat(900)}`);
  box.write('app/.claude/skills/quiet/SKILL.md', '---\nname: quiet\ndisable-model-invocation: true\n---\n');
  const { items, loadedTwice } = billOf(box, 'claude');
  expect(items.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'import docs/big.md',
    'memory CLAUDE.md',
    'memory ~/.claude/CLAUDE.md',
    'skill .claude/skills/ship/SKILL.md',
    'rules .claude/rules/all.md',
  ]);
  expect(loadedTwice).toMatchObject([{ first: '~/.claude/CLAUDE.md', second: 'CLAUDE.md', sample: SHARED }]);
  expect(box.tersel(['context']).stdout).toMatch(
    /loaded twice: about \d+ tokens in ~\/.claude\/CLAUDE.md and CLAUDE.md/,
  );
});

test("tersel's own rules are counted once, from a hook or from a file", () => {
  const box = makeSandbox();
  expect(box.tersel(['context']).stdout).toMatch(/^No client loads/);
  box.tersel(['--only', 'claude,codex,kiro']);
  const names = (id) => billOf(box, id).items.flatMap(({ kind, name }) => (kind === 'skill' ? [] : name));
  expect(names('claude')).toEqual(['rules, from a hook', 'reminder, once more for each prompt']);
  expect(names('codex')).toEqual(['~/.codex/AGENTS.md', 'reminder, once more for each prompt']);
  expect(names('kiro')).toEqual(['.kiro/steering/tersel.md']);
});

test('a file that hides another is the only one counted, in each folder down to the working one', () => {
  const box = makeSandbox();
  for (const name of ['AGENTS.md', 'app/AGENTS.md', 'app/AGENTS.override.md', 'app/web/AGENTS.md', 'app/api/AGENTS.md'])
    box.write(name, name);
  const loaded = contextFiles(clientById('codex'), { ...box.machine, cwd: `${box.project}/web` });
  expect(loaded.map(({ text }) => text)).toEqual(['app/AGENTS.override.md', 'app/web/AGENTS.md']);
});

test('what a client loads includes the file that it is given the rules in', () => {
  for (const { id, project } of CLIENTS) {
    const box = makeSandbox();
    // OpenClaw reads a repository only when that is its workspace.
    const root = id === 'openclaw' ? join(box.home, 'workspace') : box.project;
    const { path, content } = project.file({ machine: box.machine, root, rules: 'Be brief.' });
    box.write(path, content);
    expect(
      contextFiles(clientById(id), box.machine, box.home).map((file) => file.path),
      id,
    ).toEqual([path]);
  }
});

test("the client's own parts come from its log, with their last use, and as the next conversation will have them", () => {
  const box = makeSandbox();
  const partOf = (name) => billOf(box, 'claude').parts.find((part) => part.name === name);
  expect(partOf('Bash')).toEqual({ name: 'Bash', kind: 'tool', tokens: 943, basis: 'pinned', lastUsed: null });

  const timestamp = new Date(Date.now() - 3.5 * DAY_MS).toISOString();
  const tools = ['Bash', 'ToolSearch', 'Workflow'].map((name) => ({ name, description: 'word '.repeat(100) }));
  const content = '- kit:a: One\n- not: an entry\n- kit:b: Two\n- loop: Repeats a prompt for as long as you say';
  const rows = [
    { type: 'api-request-shape', shape: { system: [{ text: 'word '.repeat(50) }], tools } },
    { attachment: { type: 'skill_listing', content, names: ['kit:a', 'kit:b', 'loop'] } },
    { attachment: { type: 'deferred_tools_delta', addedNames: ['mcp__db__query'] } },
    { attachment: { type: 'agent_listing_delta', addedTypes: ['Plan'], addedLines: ['- Plan: Plans'] } },
    {
      timestamp,
      type: 'assistant',
      message: { content: [{ type: 'tool_use', name: 'Skill', input: { skill: 'kit:b' } }] },
    },
  ];
  box.write('.claude/projects/app/one.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  box.write('.claude.json', '{"mcpServers":{"db":{}}}');
  const { parts, tokens, total } = billOf(box, 'claude');
  expect(parts.flatMap(({ kind, name, basis }) => (basis === 'transcript' ? `${kind} ${name}` : [])).sort()).toEqual([
    'agent Plan',
    'mcp db',
    'plugin kit',
    'prompt system prompt',
    'skill loop',
    'tool Bash',
    'tool ToolSearch',
    'tool Workflow',
  ]);
  expect([tokens, total]).toEqual([0, parts.reduce((sum, part) => sum + part.tokens, 0)]);

  box.tersel(['--only', 'claude']);
  const { stdout } = box.tersel(['context']);
  expect(stdout).toMatch(/plugin +kit +used 3 days ago/);
  expect(stdout).toMatch(/ \d +tool +Workflow \(name only\) +no use found/);
  expect(stdout).toMatch(/~450 +prompt +environment[\s\S]*~ is an estimate/);
  box.write('.config/tersel/config.json', '{"deferTools":false}');
  expect(partOf('Workflow').tokens).toBeGreaterThan(100);
});
