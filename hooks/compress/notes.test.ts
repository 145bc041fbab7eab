import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCommand } from './command/parse.ts';
import { compress } from './compress.ts';
import { cutMarker } from './marker.ts';
import { foldCompileCommands } from './reducers/compile-commands.ts';
import { foldGoroutines } from './reducers/frames.ts';
import { summariseLockfile } from './reducers/git/lockfile.ts';
import { describeFold } from './reducers/logs/variation.ts';
import { foldResults } from './reducers/tests/results.ts';
import { groupWarnings } from './reducers/warnings.ts';
import { hiddenChanges } from './repeats/changes.ts';

// A note is true of every line that it stands for. Each test reads a note as a model would, and checks it on the input.

const run = (command, lines, more = {}, context = {}) =>
  compress(
    { kind: 'shell', toolName: 'Bash', command, output: lines.join('\n'), ...more },
    { savedAt: '/s', ...context },
  );
const shown = (command, lines, more, context) => run(command, lines, more, context).text ?? lines.join('\n');
const many = (count, line) => Array.from({ length: count }, (_, at) => line(at));
const word = (at) => [...String(at * 7919)].map((digit) => 'bakedlimos'[digit]).join('');
const JOB = { command: parseCommand(''), tests: true, budget: 8000, wideBudget: 16_000, words: [] };
const holds = (input, check) => fc.assert(fc.property(input, check), { seed: 1, numRuns: 150 });
const listOf = (item, minLength = 12) => fc.array(item, { minLength, maxLength: 60, size: 'max' });
const pick = (...values) => fc.constantFrom(...values);

test('a range of a measure holds every value, and both its ends occur', () => {
  const form = pick(
    (n) => `${n}ms`,
    (n) => (n / 100).toFixed(2),
    (n) => `${(n - 5000) / 10}s`,
  );
  holds(fc.tuple(form, fc.uniqueArray(fc.nat(9999), { minLength: 8 })), ([write, numbers]) => {
    const [first, ...others] = numbers.map((number) => `INFO it took ${write(number)} in all`);
    const ends = /took (\S+?)\.\.(\S+)\]/.exec(describeFold(first, others)).slice(1).map(Number.parseFloat);
    const values = numbers.slice(1).map((number) => Number.parseFloat(write(number)));
    expect(ends).toEqual([Math.min(...values), Math.max(...values)]);
  });
});

test('ids and versions get a range only if every number in it occurs', () => {
  const form = pick(
    (n) => `order=${n}`,
    (n) => `ADV-2026-${n}`,
    (n) => `1.${n}.0`,
    (n) => `10.0.0.${n}`,
    (n) => `version 2.${n}`,
  );
  const gapless = fc.nat(50).map((from) => many(9, (at) => from + at));
  holds(fc.tuple(form, fc.oneof(gapless, fc.uniqueArray(fc.nat(250), { minLength: 8 }))), ([write, numbers]) => {
    const [first, ...others] = numbers.map((number) => `INFO saw ${write(number)} today`);
    const note = describeFold(first, others);
    const [, least, greatest] = /(\d+)\.\.(\d+)/.exec(note) ?? [];
    if (least === undefined) expect(note).toContain(`(${others.length} values)`);
    else expect(numbers.slice(1).sort((a, b) => a - b)).toEqual(many(greatest - least + 1, (at) => +least + at));
  });
});

test('a value is not named by a word that belongs to its neighbour', () => {
  const [first, ...others] = many(9, (at) => `0 keys skipped, ${at * 7} bytes written`);
  expect(describeFold(first, others)).toBe('[+8 alike: 7..56 bytes]');
});

test("a count of Go's packages takes only those with the same outcome", () => {
  const ending = pick('\t0.1s', '\t(cached) [no tests to run]', '\t0.2s\tcoverage: 9% of statements');
  holds(listOf(ending, 30), (endings) => {
    const lines = endings.map((one, at) => `ok  \tshop/${word(at)}${one}`);
    const kept = foldResults(lines, JOB)?.lines ?? lines;
    const total = (ending) =>
      kept
        .filter((line) => line.includes(ending))
        .reduce((sum, line) => sum + 1 + Number(/\[\+(\d+) more/.exec(line)?.[1] ?? 0), 0);
    for (const one of new Set(endings)) expect(total(one)).toBe(endings.filter((other) => other === one).length);
  });
});

test('goroutines are counted by their state and their places', () => {
  holds(listOf(fc.tuple(pick('select', 'chan send', 'select, 5 minutes'), pick(3, 33))), (routines) => {
    const lines = routines.flatMap(([state, place], at) => [
      `goroutine ${at} [${state}]:`,
      `a.f(0x${at})`,
      `\ta.go:${place}`,
      '',
    ]);
    const found = [
      ...(foldGoroutines(lines, JOB)
        ?.lines.join('\n')
        .matchAll(/\[(.*?)\]:(?: \[\+(\d+).*)?\n.*\n\ta\.go:(\d+)/g) ?? []),
    ];
    fc.pre(found.length > 0);
    const counted = found.flatMap(([, state, more = 0, place]) => Array(+more + 1).fill([state, +place]));
    expect(counted.sort()).toEqual(routines.toSorted());
  });
});

test('the names under a warning give back every warning', () => {
  holds(fc.tuple(listOf(fc.nat(99)), fc.boolean()), ([names, twoVary]) => {
    const lines = names.map((name, at) => `warning: could not store ${word(name)} on disk ${twoVary ? at : 0}`);
    const [first, note] = groupWarnings(lines, JOB)?.lines ?? [];
    expect(note === undefined).toBe(twoVary);
    const [, own, others] = /for "(.*)": (.*)/.exec(note) ?? [];
    if (note) expect([own, ...others.split(' ')].map((name) => first.replace(` ${own} `, ` ${name} `))).toEqual(lines);
  });
});

test('files are listed only under a command with their own flags', () => {
  holds(listOf(pick('-O2', '-O0', '-O2 -DTEST')), (flags) => {
    const lines = flags.map((own, at) => `cc ${own} -o f${at}.o -c f${at}.c`);
    const text = foldCompileCommands(lines, JOB).lines.join('\n');
    const groups = [...text.matchAll(/^cc (.*) -o (.*(?:\n same flags.*)?)/gm)];
    expect(flags.map((_, at) => groups.find(([, , files]) => files.includes(`f${at}.c`))[1])).toEqual(flags);
  });
});

test("a lockfile's summary names every package that changed, with its new version and source", () => {
  const change = fc.record({
    version: pick('1.0.0', '1.2.0'),
    host: pick('a.example', 'b.example'),
    hash: pick('x', 'y'),
  });
  const fields = ({ version, host, hash }) => [
    `"version": "${version}",`,
    `"resolved": "https://${host}/p-${version}.tgz",`,
    `"integrity": "${hash}"`,
  ];
  const old = fields({ version: '1.0.0', host: 'a.example', hash: 'x' });
  holds(fc.array(change), (changes) => {
    const hunks = changes.flatMap((one, at) => [
      `     "node_modules/p${at}": {`,
      ...fields(one).flatMap((line, index) =>
        line === old[index] ? `       ${line}` : [`-      ${old[index]}`, `+      ${line}`],
      ),
    ]);
    const entries = summariseLockfile(hunks).slice(0, -1).split(', ');
    for (const [at, one] of changes.entries()) {
      const entry = entries.find((text) => text.startsWith(`p${at} `)) ?? '';
      expect([entry !== '', entry.includes('1.0.0 -> 1.2.0'), entry.includes('from https://b.example')]).toEqual([
        fields(one).join() !== old.join(),
        one.version !== '1.0.0',
        one.host !== 'a.example',
      ]);
    }
  });
});

test("a lockfile's summary gives a version to its own package, where the diff interleaves two", () => {
  const hunks = [' name = "mast"', '-version = "1.0.0"', '-name = "oar"', '-version = "1.0.0"', '+version = "2.0.0"'];
  expect(summariseLockfile(hunks)).toBe('[generated file: +1 -3 lines, mast 1.0.0 -> 2.0.0, -oar@1.0.0]');
});

test.each([
  [
    ['@@ -3 +3 @@', '-version = "1.0.0"', '+version = "1.1.0"', '@@ -9 +9 @@', '+source = "git+https://b.example/oar"'],
    '(package at line 9) now from git+https://b.example/oar, (package at line 3) 1.0.0 -> 1.1.0]',
  ],
  [
    [' "node_modules/oar": {', '-"version": "1.0.0",', '+"version": "1.1.0",', '+"hasInstallScript": true,'],
    'oar 1.0.0 -> 1.1.0 with an install script]',
  ],
  [
    [' name = "oar"', ' version = "1.0.0"', '-checksum = "0123456789"', '+checksum = "abcdef0123"'],
    'oar has another checksum]',
  ],
])("a lockfile's summary ties a new source, install script or checksum to its own package", (hunks, ending) => {
  expect(summariseLockfile(hunks).split(' lines, ')[1]).toBe(ending);
});

test("make's output names every file that was compiled", () => {
  const lines = many(30, (at) => `cc -O2 -Wall -Iinclude   -c -o f${at}.o f${at}.c`);
  expect(shown('make', lines).match(/f\d+\.c/g)).toHaveLength(30);
});

test('a list of changes turns the last run into this one', () => {
  const before = many(80, (at) => `order ${at % 70} shipped`);
  holds(
    fc.tuple(fc.nat(70), fc.integer({ min: 1, max: 5 }), fc.array(fc.nat(), { maxLength: 3 })),
    ([at, count, ids]) => {
      const lines = before.toSpliced(at, count, ...ids.map((id) => `order ${id + 100} shipped`));
      const listed = hiddenChanges(lines.join('\n'), before.join('\n'), []);
      const said = (label) => listed.flatMap((line) => (line.startsWith(label) ? line.slice(label.length) : []));
      expect([...lines, ...said('was: ')].sort()).toEqual([...before, ...said('now: ')].sort());
    },
  );
});

test('a line has gone even if a like one came, and not if another part of the output has it', () => {
  const json = JSON.stringify(many(30, (at) => ({ id: at, name: word(at) })));
  const before = [...many(40, (at) => `${word(at)} was checked against ${word(at + 50)}`), 'order 12 is late', json];
  const text = shown('./check', before.with(40, 'order 99 is late'), {}, { recent: [run('./check', before).seen] });
  expect(text).toContain('[gone since the last run:]\n- order 12 is late\n[tersel');
});

test('an edited diff gets no list of changes, and a repeat without a tally no verdict', () => {
  const diff = (index) =>
    many(12, (at) => [
      `diff --git a/f${at}.ts b/f${at}.ts`,
      `index 1111111..${at ? 2 : index}222222 100644`,
      `--- a/f${at}.ts`,
      `+++ b/f${at}.ts`,
      '@@ -1 +1 @@',
      `+let a = ${at ? 2 : index};`,
    ]).flat();
  const context = { recent: [run('git diff', diff(2)).seen], lastRun: diff(2).join('\n') };
  expect(run('git diff', diff(3), {}, context).text).not.toContain('changed since');
  const packages = many(30, (at) => `ok  \tshop/${word(at)}\t(cached)${at ? ' [no tests to run]' : ''}`);
  expect(shown('go test ./...', packages, {}, { recent: [run('go test ./...', packages).seen] })).toMatch(
    /^\[tersel: same/,
  );
});

test('a marker reads as a sentence, and counts one thing once', () => {
  expect(
    cutMarker(['30 similar lines', 'layout', 'routine messages', '12 similar lines', '5 lines for length'], '/s'),
  ).toBe('[tersel: cut 42 similar lines, routine messages and 5 lines for length; original: /s]');
  expect(cutMarker(['layout'], '/s')).toBe('[tersel: cut only layout; original: /s]');
});
