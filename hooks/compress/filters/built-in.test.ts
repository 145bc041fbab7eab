import { readdirSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { parseCommand } from '../command/parse.ts';
import { applyFilter } from './apply.ts';
import { MAX_LINE_LENGTH } from './match.ts';
import { type Filter, parseFilter } from './schema.ts';
import { selectFilters } from './select.ts';
import { verifyFilter } from './verify.ts';

const FILTERS = new URL('../../../rules/filters/', import.meta.url);
const read = (name: string, folder: URL): string => readFileSync(new URL(name, folder), 'utf8');
const jsonFiles = (folder: URL): string[] => readdirSync(folder).filter((name) => name.endsWith('.json'));
const filters = jsonFiles(FILTERS).map((name) => parseFilter(JSON.parse(read(name, FILTERS))));

function filterOutput(command: string, lines: string[]): string[] {
  return selectFilters(filters, parseCommand(command), lines).reduce((left, one) => applyFilter(one, left), lines);
}

function listPatterns({ shapes = [], keep = [], rules }: Filter): string[] {
  const fields = rules.flatMap((rule) => Object.entries(rule));
  const patterns = fields.filter(([key]) => !['with', 'as', 'item', 'limit'].includes(key));
  return [...shapes, ...keep, ...patterns.flatMap(([, value]) => value)];
}

/** Lines that start as the tool's do, and then repeat something up to the longest length that a pattern sees. */
function stretchLine(line: string): string[] {
  const cuts = [...line.matchAll(/\s+|$/g)].slice(0, 8).map((gap) => gap.index + gap[0].length);
  return [0, ...cuts].flatMap((cut) =>
    [' ', '.', '1', 'a', '/', 'a ', line].map((unit) => `${line.slice(0, cut).padEnd(MAX_LINE_LENGTH - 1, unit)}\0`),
  );
}

test('there are at least 40, each in the file of its id', () => {
  expect(filters.length).toBeGreaterThanOrEqual(40);
  expect(filters.map(({ id }) => `${id}.json`)).toEqual(jsonFiles(FILTERS));
});

describe.each(filters)('$id', (filter) => {
  test('passes its examples, which get shorter', () => {
    expect(verifyFilter(filter)).toEqual([]);
    for (const { input, output } of filter.examples) expect(output.join().length).toBeLessThan(input.join().length);
  });

  test('adds no word of success and loses no warning', () => {
    for (const { input, output } of filter.examples) {
      const before = input.join('\n');
      const after = output.join('\n');
      const praise = after.match(/\b(?:succe\w+|ok|pass(?:ed)?|done|complete\w*)\b/gi) ?? [];
      expect(praise.filter((word) => !before.includes(word))).toEqual([]);
      const warnings = before.match(/(?<=\bwarning\b.*: ).+/gi) ?? [];
      expect(warnings.filter((message) => !after.includes(message))).toEqual([]);
    }
  });

  test("has shapes that no other tool's examples show", () => {
    const others = filters.filter((other) => other !== filter).flatMap(({ examples }) => examples);
    const foreign = others.filter(({ command }) => selectFilters([filter], parseCommand(command), []).length === 0);
    const taken = foreign.filter(({ input }) => applyFilter(filter, input).length < input.length);
    const selected = taken.filter(({ input }) => selectFilters([filter], parseCommand('./run'), input).length > 0);
    expect(selected.map(({ command }) => command)).toEqual(filter.id === 'vite' ? ['npm run build'] : []);
  });

  // Built-in filters run without a time limit.
  test('has only anchored patterns that repeat no group, which rules out exponential time', () => {
    for (const source of listPatterns(filter)) {
      expect(source).toMatch(/^\^/);
      expect(source.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x')).not.toMatch(/\)(?:[*+]|\{\d+,\})/);
    }
  });

  test('does not hang on long lines that nearly match', () => {
    const lines = filter.examples.flatMap(({ input }) => input.flatMap(stretchLine));
    const regexes = listPatterns(filter).map((source) => new RegExp(source));
    const script = 'for (const regex of regexes) for (const line of lines) regex.test(line)';
    expect(() => runInNewContext(script, { regexes, lines }, { timeout: 30_000 })).not.toThrow();
  });
});

test.each([
  ['pip list', 'Package Version|------- -------|money   1.1.0|stock   3.0.0'],
  ['kubectl get pods -o name', 'pod/cart|pod/stock'],
  ['make -n', 'cc -c -o a.o a.c|cc -c -o b.o b.c'],
  ['gradle build --dry-run', '> Task :a SKIPPED|> Task :b SKIPPED'],
  ['aws s3 cp a s3://b', 'Completed 1.0 MiB/9.0 MiB (2.0 MiB/s) with 1 file(s) remaining|Killed'],
  ['npm test --workspaces', '> cart@1.0.0 test|> vitest run'],
  ['terraform state show a.b', '# a.b:|resource "a" "b" {|    id = "1"|}'],
  ['pip install pg', 'Collecting pg|  Downloading pg-1.0.tar.gz (3 kB)|  Preparing metadata (setup.py) ... error'],
  ['curl -v https://shop.example', '* ALPN: offers h2|* TLSv1.3 (OUT), TLS handshake, Client hello (1):'],
  ['terraform apply', 'a.b: Creating...|a.b: Still creating... [10s elapsed]'],
])('%s keeps what was asked for, or where it stopped', (command, output) => {
  expect(filterOutput(command, output.split('|')).join('|')).toBe(output);
});
