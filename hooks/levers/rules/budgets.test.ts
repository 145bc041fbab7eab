import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { loadSettings } from '../../settings/load.ts';
import { shrinkAgentPrompt } from './agent-prompt.ts';
import { defaultLimitFor } from './budgets.ts';

const ON = { 'budgets.readLines': 300, 'budgets.searchResults': 50, 'budgets.agentPromptChars': 40 };
const PROMPT = 'Please make sure to read `the a.ts` in order to find the bug.';

test('every budget is off by default', () => {
  const settings = loadSettings(makeSandbox().machine);
  const answers = [
    defaultLimitFor(settings, { kind: 'read' }),
    defaultLimitFor(settings, { kind: 'search' }),
    shrinkAgentPrompt(settings, PROMPT),
  ];
  expect(answers).toEqual([undefined, undefined, undefined]);
});

test.each([
  [{ kind: 'read', path: 'a.ts' }, 300],
  [{ kind: 'search', limit: null }, 50],
  [{ kind: 'read', path: 'a.ts', limit: 5000 }, undefined],
  [{ kind: 'search', limit: 0 }, undefined],
  [{ kind: 'read', path: 'shot.PNG' }, undefined],
  [{ kind: 'shell' }, undefined],
  [{ kind: 'mcp' }, undefined],
])('%j gets the limit %s', (request, limit) => {
  expect(defaultLimitFor(ON, request)?.limit).toBe(limit);
});

test('only a long prompt that can be read safely is shrunk', () => {
  expect(shrinkAgentPrompt(ON, PROMPT)).toBe('Read `the a.ts` to find bug.');
  expect(shrinkAgentPrompt(ON, 'Please read the file.')).toBeUndefined();
  expect(shrinkAgentPrompt(ON, `${PROMPT}\n<!-- tersel:start -->`)).toBeUndefined();
});
