import { describe, expect, test } from 'vitest';
import { parseCommand } from '../command/parse.ts';
import { groupDiagnostics } from './diagnostics/group.ts';
import { trimExcerpts } from './excerpts.ts';
import { dropLibraryFrames } from './frames.ts';
import { groupBlame } from './git/blame.ts';
import { summariseLockfile } from './git/lockfile.ts';
import { htmlToText } from './html.ts';
import { countDeepPaths, groupPaths } from './listing.ts';
import { foldLog } from './logs/fold.ts';
import { groupLongListing } from './long-listing.ts';
import { FOLDER_OF_PLACE, namePrefix } from './prefix.ts';
import { hoistPrefixes } from './prefixed.ts';
import { readReport } from './reports.ts';
import { groupHits, unifyFileNames } from './search/group.ts';
import { thinHits } from './search/thin.ts';
import { groupCauses } from './tests/causes.ts';
import { dropPassing } from './tests/passing.ts';
import { redrawTree } from './tree.ts';

const JOB = { command: parseCommand(''), tests: false, budget: 8000, wideBudget: 16_000, words: [] };
const reduce = (reducer, lines, job) => reducer(lines, { ...JOB, ...job })?.lines;
const many = (count, line) => Array.from({ length: count }, (_, at) => line(at));

describe('tests', () => {
  test.each([
    '  ✓ reports an error (3 ms)',
    '--- PASS: TestError (0.00s)',
    'test a::b ... ok',
    'tests/test_a.py::test_b PASSED [ 10%]',
    'test_b (a.B.test_b) ... ok',
    'ok 3 - works',
    '(pass) cart > adds [0.1ms]',
    '[       OK ] Cart.Adds (0 ms)',
    'CartTest > adds() PASSED',
    '[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s - in a.CartTest',
    '  ✓  1 [chromium] › a.spec.ts:3:1 › adds (5ms)',
  ])('"%s" is a passing line', (line) => {
    const rest = ['ok 4 - later # SKIP no network', '  ✗ breaks', '9 passed, 1 failed'];
    expect(reduce(dropPassing, [...Array(9).fill(line), ...rest], { tests: true })).toEqual(rest);
  });

  test('ticks outside a test run stay, and so does a run without a tally', () => {
    expect(reduce(dropPassing, Array(9).fill('✓ Created table'))).toBeUndefined();
    const lines = [...many(9, (at) => `--- PASS: Test${at} (0.00s)`), '=== RUN   TestHangs', 'signal: killed'];
    expect(reduce(dropPassing, lines, { tests: true })).toBeUndefined();
  });

  test('failures share a report only when they say exactly the same', () => {
    const failure = (name, got) => [`● ${name}`, `  Received: ${got}`, `  at ${name}.test.js:3:1`];
    const lines = [failure('a', 1), failure('b', 1), failure('c', 2), failure('d', 1)].flat();
    expect(reduce(groupCauses, lines, { tests: true })).toEqual([
      ...failure('a', 1),
      '[the same error in 2 more:]',
      '● b b.test.js:3',
      '● d d.test.js:3',
      ...failure('c', 2),
    ]);
  });

  test.each([
    [
      {
        numTotalTests: 2,
        numFailedTests: 1,
        testResults: [
          {
            name: 'a.js',
            assertionResults: [
              { status: 'passed', fullName: 'fine' },
              { status: 'todo', fullName: 'later' },
              { status: 'failed', fullName: 'adds', failureMessages: ['want 3'] },
            ],
          },
        ],
      },
      ['todo: later', 'FAIL  a.js > adds', 'want 3', 'numTotalTests: 2, numFailedTests: 1'],
    ],
    [
      {
        stats: { passes: 1, failures: 1 },
        passes: [],
        pending: [{ fullTitle: 'later' }],
        failures: [{ file: 'a.js', fullTitle: 'adds', err: { message: 'no', expected: '3', actual: '4' } }],
      },
      ['pending: later', 'FAIL  a.js > adds', 'no', 'expected: 3, actual: 4', 'passes: 1, failures: 1'],
    ],
    [
      {
        config: {},
        stats: { unexpected: 1 },
        suites: [
          {
            specs: [
              { ok: true, title: 'pays', tests: [{ status: 'flaky' }] },
              {
                ok: false,
                file: 'a.ts',
                line: 3,
                title: 'adds',
                tests: [{ results: [{ errors: [{ message: 'no' }] }] }],
              },
            ],
          },
        ],
      },
      ['flaky: pays', 'FAIL  a.ts:3 > adds', 'no', 'unexpected: 1'],
    ],
    [
      [{ filename: 'a.py', code: 'F401', message: 'unused', location: { row: 1, column: 8 } }],
      ['a.py:1:8: F401 unused', '1 finding'],
    ],
    [
      { summary_line: '1 example', examples: [{ status: 'pending', full_description: 'later' }] },
      ['pending: later', '1 example'],
    ],
    [[{ severity: 'high', message: 'an alert, not a lint finding' }], undefined],
  ])('a JSON report becomes text %#', (report, lines) => {
    expect(readReport([JSON.stringify(report)])).toEqual(lines);
  });
});

describe('diagnostics', () => {
  test('are grouped by what they say, and every place stays', () => {
    const lines = [
      'src/a.c:1:2: warning: unused x',
      'src/b.c:3:4: error: no y',
      '  see z',
      'lib/c.c:5:6: warning: unused x',
      'src/d.c:7:8: warning: unused x',
      'done',
    ];
    expect(reduce(groupDiagnostics, lines)).toEqual([
      lines[0],
      ' same message at: lib/c.c:5:6 src/d.c:7:8',
      lines[1],
      lines[2],
      'done',
    ]);
  });

  test('say which word the other places have in place of which', () => {
    const lines = many(6, (at) => `a.ts:${at}:1: error: no 'x${at}' in 'Cart', so 'x${at}' is undefined`);
    expect(reduce(groupDiagnostics, lines)).toEqual([
      lines[0],
      ` same message, with other words for 'x0', at: ${many(5, (at) => `a.ts:${at + 1}:1 'x${at + 1}'`).join(', ')}`,
    ]);
  });

  test('a place in a test report stays under its failure', () => {
    expect(
      reduce(
        groupDiagnostics,
        many(4, (at) => `tests/a.py:${at}: AssertionError`),
        { tests: true },
      ),
    ).toEqual(many(4, (at) => `tests/a.py:${at}: AssertionError`));
  });

  test('an excerpt keeps the line that it points at, and a numbered table is no excerpt', () => {
    expect(reduce(trimExcerpts, ['  1 | a();', '> 2 | b();', '    | ^ here', '  3 | c();'])).toEqual([
      '2| b();',
      '^ here',
    ]);
    expect(reduce(trimExcerpts, [' 1 | ann', ' 2 | bo'])).toBeUndefined();
  });

  test('a trace keeps its causes, its own frames and the dependency that threw', () => {
    const kept = [
      'Error: outer',
      '    at parse (/a/node_modules/yaml/x.js:1:1)',
      '    at load (/a/src/load.js:2:2)',
      'Caused by: inner',
    ];
    const lines = [
      kept[0],
      kept[1],
      '    at all (/a/node_modules/yaml/y.js:3:3)',
      kept[2],
      '    at run (node:internal/main:4:4)',
      kept[3],
    ];
    expect(reduce(dropLibraryFrames, lines)).toEqual(kept);
  });
});

describe('logs', () => {
  const request = (at, status = 200, ms = 20 + (at % 9)) =>
    `10:00:${10 + (at % 50)} INFO request ${7000 + at} gave ${status} in ${ms} ms`;

  test('keep the first, the last, an odd status, an odd time, and what leads to an error', () => {
    const error = '10:01:00 ERROR request 7010 lost its lock';
    const lines = many(90, (at) => request(at))
      .with(30, request(30, 503))
      .with(40, request(40, 200, 9000))
      .toSpliced(61, 0, error);
    expect(reduce(foldLog, lines)).toEqual([
      `${request(0)} [+84 alike, the last at 10:00:48: request (84 values), in 20..28]`,
      request(10),
      lines[30],
      lines[40],
      request(60),
      error,
      request(89),
    ]);
  });

  test('do not fold errors with different ids, or an entry that has more lines', () => {
    expect(
      reduce(
        foldLog,
        many(60, (at) => `10:00:00 ERROR order ${at} failed`),
      ),
    ).toBeUndefined();
    const lines = many(60, (at) => request(at, 200, 20)).toSpliced(31, 0, '  by way of the cache');
    expect(reduce(foldLog, lines).slice(1, 3)).toEqual(lines.slice(30, 32));
  });

  test('a prefix is stated once, and only where a report stands behind it', () => {
    const results = many(8, (at) => `  ✓ a${at}.test.ts (1 test)`);
    const lines = [...results.map((line) => `web-1  | ${line}`), 'done'];
    expect(reduce(hoistPrefixes, lines)).toEqual(['[from web-1:]', ...results, '[end of prefixed lines]', 'done']);
    const fields = many(8, (at) => `version: 1.${at}`);
    expect(reduce(hoistPrefixes, fields)).toEqual(fields);
  });
});

describe('searches and listings', () => {
  test('a file is named once, also when its name looks like a context line', () => {
    const lines = ['a-1-b.ts-4-before', 'a-1-b.ts:5:  hit ', '--', 'c.ts:1:one', 'c.ts:9:two'];
    expect(reduce(groupHits, lines)).toEqual(['a-1-b.ts', '4-before', '5:  hit ', '--', 'c.ts:1:one', '9:two']);
  });

  test('context under an absolute name joins the matches under the relative one', () => {
    expect(reduce(unifyFileNames, ['/app/src/a.ts-1-one', 'src/a.ts:2:two'])).toEqual([
      'src/a.ts-1-one',
      'src/a.ts:2:two',
    ]);
  });

  test('above the budget every file is still named, and its hits add up', () => {
    const lines = many(900, (at) => `f${Math.floor(at / 30)}.ts:${at}:use(${at}, value, other)`);
    const kept = reduce(thinHits, lines, { wideBudget: 3000 });
    const hidden = kept.flatMap((line) => / \[\+(\d+) more\]$/.exec(line)?.[1] ?? []).map(Number);
    expect([hidden.length, kept.length + hidden.reduce((sum, count) => sum + count)]).toEqual([30, 900]);
  });

  test('neighbouring paths share their folder, and deep ones are counted above the budget', () => {
    const paths = ['a/x.ts', 'a/z.ts', 'b/c/y.ts', 'b/c/w.ts', 'b/v.ts', 'a/u.ts'];
    expect(reduce(groupPaths, paths)).toEqual(['a/{x.ts z.ts}', 'b/c/{y.ts w.ts}', 'b/v.ts', 'a/u.ts']);
    expect(reduce(countDeepPaths, paths, { budget: 20 })).toEqual(['a/(3) b/(3)']);
  });

  test('a long listing keeps its order', () => {
    const row = (mode, day, name) => `${mode} 1 ann staff 10 May ${day} 10:00 ${name}`;
    const lines = [
      row('-rw-r--r--', 4, 'a'),
      row('drwxr-xr-x', 3, 'b'),
      row('-rw-r--r--', 2, 'c'),
      row('-rw-r--r--', 1, 'd'),
    ];
    expect(
      reduce(groupLongListing, lines)
        .join(' ')
        .match(/\b[a-d](?= 10)/g),
    ).toEqual(['a', 'b', 'c', 'd']);
  });

  test('a tree that is cut keeps what is wrong deep in it', () => {
    const lines = ['├─┬ a@1', '│ └─┬ b@1', '│   ├── c@1', '│   └── d@1 invalid', '└── e@1'];
    expect(reduce(redrawTree, lines)).toEqual(['  a@1', '    b@1', '      {c@1, d@1 invalid}', '  e@1']);
    expect(reduce(redrawTree, lines, { budget: 10 })).toEqual(['  a@1(+3)', '    d@1 invalid', '  e@1']);
  });
});

test("a place's folder is named once, only as a whole folder, and never in quotes", () => {
  const others = ['at /home/ann/projects/shopfront/a.ts:1', "mv '/home/ann/projects/shop/a.ts:1'"];
  const lines = [...many(9, (at) => `at /home/ann/projects/shop/${at}.ts:1`), ...others];
  expect(namePrefix(lines, FOLDER_OF_PLACE, () => false).lines).toEqual([
    '[$P=/home/ann/projects/shop]',
    ...many(9, (at) => `at $P/${at}.ts:1`),
    ...others,
  ]);
});

test('blame keeps its source', () => {
  const lines = many(3, (at) => `1a2b3c4d (Ann 2026-01-02 10:00:00 +0000 ${at + 1})     x  =  ${at}`);
  expect(reduce(groupBlame, lines)).toEqual([
    '1a2b3c4d (Ann 2026-01-02 10:00:00 +0000)',
    '1:    x  =  0',
    '2:    x  =  1',
    '3:    x  =  2',
  ]);
});

test("a lockfile's summary names the versions", () => {
  const hunk = [
    '@@ -1 +1 @@',
    ' name = "serde"',
    '-version = "1.0.1"',
    '+version = "1.0.2"',
    '+name = "itoa"',
    '+version = "0.4.0"',
  ];
  expect(summariseLockfile(hunk)).toBe('[generated file: +3 -1 lines, serde 1.0.1 -> 1.0.2, +itoa@0.4.0]');
});

test('a page becomes its text and links', () => {
  const text = 'word '.repeat(50).trim();
  const page = `<html><script>if (a<b) hide()</script><h2>A &amp; B</h2><!-- <p>no</p> --><p>${text} <a href="/x?a=1&amp;b">more</a></p><pre>a\n  b</pre></html>`;
  expect(reduce(htmlToText, ['HTTP/1.1 200 OK', ...page.split('\n')])).toEqual([
    'HTTP/1.1 200 OK',
    '## A & B',
    `${text} more (/x?a=1&b)`,
    'a',
    '  b',
  ]);
});
