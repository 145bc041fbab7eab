import type { Files, Task } from '../types.ts';
import { conversations } from './conversation.ts';
import exact from './exact.json';
import { readFixtures, TEST_HEADER } from './fixture.ts';
import prompts from './prompts.json';

const promptTasks = (): Task[] => Object.entries(prompts).map(([id, prompt]) => ({ id, group: 'prompts', prompt }));

const exactTasks = (): Task[] =>
  Object.entries(exact).map(([id, { question, answer }]) => ({
    id,
    group: 'exact',
    prompt: `${question}\n\nEnd your reply with a line of the form "ANSWER: value", with no unit or other words.`,
    answer,
  }));

export const SUITES = new Map<string, () => Task[]>([
  ['prompts', promptTasks],
  ['problems', () => [...exactTasks(), ...codingTasks()]],
  ['repos', repoTasks],
  ['conversations', () => conversations(repoTasks())],
]);

const asTests = (bodies: Files): Files =>
  Object.fromEntries(Object.entries(bodies).map(([name, body]) => [`test/${name}`, TEST_HEADER + body]));

function repoTasks(): Task[] {
  return readFixtures('repos').map(({ id, section, under }) => {
    const visible = asTests(under('visible/'));
    const manifest = { name: id, private: true, type: 'commonjs', scripts: { test: 'node --test' } };
    return {
      id,
      group: 'repos',
      prompt: `${section('prompt')}\nFix the bug in this repository. The tests run with: node --test`,
      files: { 'package.json': `${JSON.stringify(manifest, null, 2)}\n`, ...under('repo/'), ...visible },
      tests: { ...visible, ...asTests({ 'hidden.js': section('hidden') }) },
    };
  });
}

/** A fixture is named after the function or class that it asks for. */
function codingTasks(): Task[] {
  return readFixtures('coding').map(({ id, section }) => ({
    id,
    group: 'coding',
    prompt: `${section('prompt')}\nReply with one JavaScript code block for Node 20, using no packages, that ends with: module.exports = { ${id} };`,
    codeFile: 'solution.cjs',
    tests: {
      'test/hidden.js': `${TEST_HEADER}const { ${id} } = require('../solution.cjs');\ntest('${id}', async () => {\n${section('hidden')}});\n`,
    },
  }));
}
