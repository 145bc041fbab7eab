import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCommand } from '../command/parse.ts';
import { isErrorLine } from '../signals.ts';
import { applyFilter } from './apply.ts';
import { MAX_LINE_LENGTH } from './match.ts';
import type { Example, Filter, Rule } from './schema.ts';
import { selectFilters } from './select.ts';
import { verifyFilter } from './verify.ts';

const base: Filter = { version: 1, id: 'x', description: 'X.', commands: ['x get'], rules: [], examples: [] };

/** Lines are written with `|` between them. */
function apply(rule: Rule | Rule[], lines: string, keep?: string[]): string {
  return applyFilter({ ...base, rules: [rule].flat(), keep }, lines.split('|')).join('|');
}

describe('applyFilter', () => {
  test('lets the first matching rule decide, and keep win over all', () => {
    expect(apply([{ replace: '^a(\\d)', with: '<$1>' }, { drop: '^a' }], 'a1 x|ab|a2|c', ['2'])).toBe('<1> x|a2|c');
  });

  test('drops a block only if it closes soon and holds no error', () => {
    const rule: Rule = { dropBlock: ['^<', '^>'] };
    expect(apply(rule, 'a|<|b|k|>|c', ['k'])).toBe('a|k|c');
    expect(apply(rule, '<|a|<|b|>')).toBe('<|a');
    for (const lines of ['<|a|b', '<|a|fatal: b|>', `<|${'a|'.repeat(60)}>`]) expect(apply(rule, lines)).toBe(lines);
  });

  test('limits a rule by within and before', () => {
    expect(apply({ drop: 'a', within: ['<', '>'] }, 'a|<|a|>|a|<|a')).toBe('a|<|>|a|<|a');
    expect(apply({ drop: 'a', before: 'b' }, 'a1|a2|b|a3')).toBe('a1|b|a3');
  });

  test('folds at the first line, by heading, and leaves a lone line', () => {
    const rule: Rule = { fold: '^(\\w+) (.+)', as: '$1 ({count}): {items}', item: '$2', limit: 2 };
    expect(apply(rule, 'get a|-|put z|get b|get a')).toBe('get (3): a, b|-|put z');
    expect(apply(rule, 'get a|get b|get c|get d')).toBe('get (4): a, b, +2 more');
    expect(apply(rule, 'get $1|get {count}')).toBe('get (2): $1, {count}');
  });

  test('folds neither across an error nor across spans', () => {
    const rule: Rule = { fold: '^n(\\d)', as: 'n {items}' };
    expect(apply(rule, 'n1|n2|error|n3|n4')).toBe('n 1, 2|error|n 3, 4');
    expect(apply({ ...rule, within: ['<', '>'] }, '<|n1|n2|>|<|n3|n4|>')).toBe('<|n 1, 2|>|<|n 3, 4|>');
  });

  test('leaves very long lines alone', () => {
    const long = 'a'.repeat(MAX_LINE_LENGTH + 1);
    expect(apply([{ drop: 'a' }, { dropBlock: ['<', '>'] }], `${long}|<|${long}|>`)).toBe(`${long}|${long}`);
  });
});

describe('whatever the filter', () => {
  const errors = [
    'DB_FATAL_7: disk full',
    'npm ERR! code E401',
    '错误：连接超时',
    'a failed',
    `${'x'.repeat(3000)} error`,
  ];
  const lines = fc.array(fc.constantFrom(...errors, '', 'a 1', 'b 2', 'Downloading c', '  d'), { maxLength: 40 });
  const pattern = fc.constantFrom('(.*)', '^()', '(\\d)', '^(a)', '(ERR|FATAL)', '^()$', '(\\S+)$', '(错误)');
  const span = fc.tuple(pattern, pattern);
  const template = fc.constantFrom('', 'x', '<{count}>');
  const scope = { within: fc.option(span, { nil: undefined }), before: fc.option(pattern, { nil: undefined }) };
  const rule: fc.Arbitrary<Rule> = fc.oneof(
    fc.record({ drop: pattern, ...scope }),
    fc.record({ dropBlock: span }),
    fc.record({ replace: pattern, with: template, ...scope }),
    fc.record({ fold: pattern, as: template, ...scope }),
  );
  const filter = fc.record({ rules: fc.array(rule, { maxLength: 5 }), keep: fc.array(pattern, { maxLength: 1 }) });
  const options = { seed: 7, numRuns: 1000 };

  test('error lines come through unchanged and in order', () => {
    const property = fc.property(filter, lines, (parts, input) => {
      expect(applyFilter({ ...base, ...parts }, input).filter(isErrorLine)).toEqual(input.filter(isErrorLine));
    });
    fc.assert(property, options);
  });

  test('the output never has more lines than the input', () => {
    const property = fc.property(filter, lines, (parts, input) => {
      expect(applyFilter({ ...base, ...parts }, input).length).toBeLessThanOrEqual(input.length);
    });
    fc.assert(property, options);
  });
});

describe('selectFilters', () => {
  const filter: Filter = { ...base, except: ['x --all'], shapes: ['^X v\\d'] };
  const selects = (command: string, lines: string[]): boolean =>
    selectFilters([filter], parseCommand(command), lines).length === 1;

  test.each([
    ['cd a && sudo x -q get b | tail', 'a', true],
    ['x list', 'a', false],
    ['echo x get', 'a', false],
    ['make', 'X v1', true],
    ['', 'X v1', true],
    ['x get --all', 'X v1', false],
  ])('%j that prints %j: %s', (command, line, expected) => {
    expect(selects(command, [line])).toBe(expected);
  });

  test('looks at both ends of a long output and at a sample of its middle', () => {
    const filler = Array<string>(5000).fill('a');
    expect(selects('make', ['X v1', ...filler])).toBe(true);
    expect(selects('make', [...filler, 'X v1'])).toBe(true);
    expect(selects('make', [...filler, ...Array<string>(200).fill('X v1'), ...filler])).toBe(true);
    expect(selects('make', filler)).toBe(false);
  });
});

test('verifyFilter names each example that is wrong, and how', () => {
  const good: Example = {
    name: 'good',
    source: 'documentation',
    command: 'x get',
    exitCode: 0,
    input: ['a', 'b'],
    output: ['b'],
  };
  const examples = [good, { ...good, name: 'other', command: 'y' }, { ...good, name: 'short', output: [] }];
  expect(verifyFilter({ ...base, rules: [{ drop: 'a' }], examples })).toEqual([
    { example: 'other', problem: '"y" does not select the filter; check commands, shapes and except' },
    { example: 'short', problem: 'output line 1: expected the end, got "b"' },
  ]);
});
