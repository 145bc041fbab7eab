import { expect, test } from 'vitest';
import { parseFilter } from './schema.ts';

const example = { name: 'one', source: 'documentation', command: 'x', exitCode: 0, input: ['a'], output: [] };
const valid = { version: 1, id: 'x', description: 'X.', commands: ['x'], rules: [{ drop: '^a' }], examples: [example] };

test('gives a valid filter back as it is', () => {
  expect(parseFilter(structuredClone(valid))).toEqual(valid);
});

test.each<[object, string | RegExp]>([
  [{ version: 2 }, 'version: found 2; write 1'],
  [{ id: undefined }, 'id: missing; write lower-case letters, digits and hyphens'],
  [{ id: '../x' }, 'id: found "../x"'],
  [{ description: 'a\nb' }, 'description: found "a\\nb"; write one line'],
  [{ comands: [] }, 'comands: unknown key; remove it or use one of version, id, description, commands'],
  [{ constructor: 1 }, 'constructor: unknown key'],
  [{ commands: 'x' }, 'commands: found "x"; write a list'],
  [{ commands: [] }, 'commands: nothing selects this filter; add a command or a shape'],
  [{ shapes: ['a', '('] }, /^shapes\[1\]: Invalid regular expression.*; write a JavaScript regular expression/],
  [{ rules: [{ dorp: 'a' }] }, 'rules[0]: found {"dorp":"a"}; write an object with one of drop, dropBlock'],
  [{ rules: [null] }, 'rules[0]: found null'],
  [{ rules: [{ drop: 'a', fold: 'a' }] }, 'rules[0].fold: unknown key'],
  [{ rules: [{ dropBlock: ['a'] }] }, 'rules[0].dropBlock: found ["a"]; write two patterns'],
  [{ rules: [{ drop: 'a', within: ['a', '['] }] }, 'rules[0].within[1]: Invalid regular expression'],
  [{ rules: [{ replace: 'a' }] }, 'rules[0].with: missing'],
  [{ rules: [{ replace: '(a)', with: '$2' }] }, 'rules[0].with: the pattern has no group for $2'],
  [{ rules: [{ fold: 'a', as: '{items}' }] }, 'rules[0].item: the pattern has no group for $1'],
  [{ rules: [{ fold: 'a', as: '{count}', limit: 0 }] }, 'rules[0].limit: found 0'],
  [{ examples: [] }, 'examples: found []; write a list of 1 or more'],
  [{ examples: [{ ...example, source: 'captured' }] }, "examples[0].tool: missing; write the tool's name and version"],
])('refuses %j', (change, message) => {
  expect(() => parseFilter({ ...valid, ...change })).toThrow(message);
});

test.each([null, [[]], 'x', undefined])('refuses %j as a filter', (value) => {
  expect(() => parseFilter(value)).toThrow(/^the filter: .*; write an object$/);
});
