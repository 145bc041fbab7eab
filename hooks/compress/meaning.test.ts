import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { kindOfTool } from '../../clients/shared/find-tool.ts';
import { compress } from './compress.ts';

const SAVED = '/state/tersel/spill/123456789.txt';
const run = (command, output, more = {}, context = {}) =>
  compress({ kind: 'shell', toolName: 'Bash', command, output, ...more }, { savedAt: SAVED, ...context });
const shown = (command, output, more, context) => run(command, output, more, context).text ?? output;
const many = (count, line) => Array.from({ length: count }, (_, at) => line(at));
const word = (at) => [...String(at * 7919)].map((digit) => 'bakedlimos'[digit]).join('');
const time = (at) => `2026-03-04 10:${10 + Math.floor(at / 50)}:${10 + (at % 50)}`;

describe('outputs that are easy to get wrong', () => {
  const text = readFileSync(new URL('fixtures/faults.jsonl', import.meta.url), 'utf8');
  const cases = text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

  test.each(cases)('$id', ({ call, exact, keep = [], words = [], order = [], maxChars = call.output.length }) => {
    const answer = shown(call.command ?? '', call.output, { ...call, kind: kindOfTool(call.toolName) });
    if (exact) expect(answer).toBe(call.output);
    for (const fact of [...keep, ...order]) expect(answer).toContain(fact);
    for (const fact of words) expect(answer.replace(/[ \t|]+/g, ' ')).toContain(fact);
    expect(order.toSorted((a, b) => answer.indexOf(a) - answer.indexOf(b))).toEqual(order);
    expect(answer.length).toBeLessThanOrEqual(maxChars);
  });
});

describe('source', () => {
  test("this project's files and its dependencies' come through an unknown command unchanged", () => {
    const folders = [
      'hooks',
      'docs',
      '.github',
      'node_modules/vitest',
      'node_modules/fast-check',
      'node_modules/commonmark',
    ];
    const paths = folders
      .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
      .filter((path) => /\.(?:[cm]?[jt]s|md|ya?ml)$/.test(path));
    expect(paths.length).toBeGreaterThan(250);
    expect(paths.filter((path) => run('./show 7', readFileSync(path, 'utf8')).action !== 'keep')).toEqual([]);
  });

  test('stays exact above a test run whose passing lines go', () => {
    const source = [
      'import os',
      '',
      '',
      'def show():',
      '    print("""',
      '    --- ok ---',
      '    ^^^^',
      '    """)',
      '    return 1  ',
    ];
    const text = shown(
      './show; pytest -v',
      [...source, ...many(40, (at) => `a.py::test_${at} PASSED`), '40 passed'].join('\n'),
    );
    expect(text).toContain(`${source.join('\n')}\n40 passed\n[tersel: cut 40 lines of passing tests`);
  });

  test('keeps a literal that is valid JSON, and a page that a repository holds', () => {
    const literal = JSON.stringify(
      many(20, (at) => ({ id: at, name: word(at) })),
      null,
      2,
    );
    expect(run('./show', `import os\nimport sys\n\nROWS = \\\n${literal}\n`).action).toBe('keep');
    const page = `<!DOCTYPE html>\n<html>\n${many(60, (at) => `  <p class="row">${word(at)}</p>`).join('\n')}\n</html>`;
    expect(run('curl https://raw.example.test/o/r/main/index.html', page).action).toBe('keep');
    expect(run('curl https://shop.example/', page).steps).toEqual(['html']);
  });

  test('is not cut at any size, and asking for it again brings the text', () => {
    const source = many(30_000, (at) => `const value${at} = compute(${at});`).join('\n');
    expect(run('./show', source).action).toBe('keep');
    const short = source.slice(0, 3000);
    const first = run('./show', short);
    const pointer = run('./show', short, {}, { recent: [first.seen] });
    const other = run('./other', many(40, word).join('\n'));
    expect(pointer.steps).toEqual(['repeat']);
    expect(run('./show', short, {}, { recent: [first.seen, pointer.seen, other.seen] }).action).toBe('keep');
  });

  test('that is not recognised is changed only with a marker', () => {
    const rows = run('./show', ['grid', ...Array(60).fill('zero zero zero zero')].join('\n'));
    const paths = run('./show', many(60, (at) => `usr/share/shop/${word(at)}.txt`).join('\n'));
    expect([rows.savedAt, paths.savedAt]).toEqual([SAVED, SAVED]);
  });

  test('a diff that only colour marks keeps its colours', () => {
    const lines = many(60, (at) => `the \x1b[31m${word(at)}\x1b[m\x1b[32m${word(at + 1)}\x1b[m word`);
    expect(run('git diff --color-words', lines.join('\n')).action).toBe('keep');
  });
});

describe('compared values', () => {
  const TRICKY = [
    'a  b',
    'a b ',
    '',
    '------------',
    '✓ done (3 ms)',
    'at f (node:internal/x:1:1)',
    '^^^^',
    'x\r',
    '> 1 | y',
    'same',
  ];
  const value = fc.array(fc.constantFrom(...TRICKY), { minLength: 1, maxLength: 30, size: 'max' });
  const indented = (by, lines) => lines.map((line) => ' '.repeat(by) + line);
  const passing = many(60, (at) => `--- PASS: Test${at} (0.00s)`);

  test.each([
    ['go test', (got, want) => ['    a_test.go:9: got:', ...indented(8, got), '        want:', ...indented(8, want)]],
    ['pytest', (got, want) => [...got.map((line) => `E     - ${line}`), ...want.map((line) => `E     + ${line}`)]],
    [
      'npx jest',
      (got, want) =>
        indented(4, [
          '- Expected',
          '+ Received',
          '',
          ...got.map((line) => `- ${line}`),
          ...got.map((line) => `  ${line || '.'}`),
          ...want.map((line) => `+ ${line}`),
        ]),
    ],
    ['./check', (got, want) => ['expected:', ...indented(2, want), 'actual:', ...indented(2, got)]],
  ])('stay byte for byte under %s', (command, report) => {
    const check = (got, want) => {
      const values = report(got, want).join('\n');
      const text = shown(command, [...passing, '--- FAIL: TestLayout (0.00s)', values, 'FAIL'].join('\n'), {
        exitCode: 1,
      });
      expect(text).toContain(`${values}\nFAIL\n[tersel: cut`);
    };
    fc.assert(fc.property(value, value, check), { seed: 1, numRuns: 60 });
  });

  test('that differ only in space or in a hexadecimal number are not one failure', () => {
    const failure = (name, got) => [`--- FAIL: ${name} (0.00s)`, `    got: ${got}`, '    want: 1'];
    const values = ['0xdeadbeef', '0xfeedface', '0xcafebabe', '2', '2 ', ' 2'];
    const text = shown('go test', [...passing, ...values.flatMap((got, at) => failure(`Test${at}`, got))].join('\n'));
    for (const got of values) expect(text).toContain(`    got: ${got}\n`);
  });

  test('that are too long for the budget keep the lines in which they differ', () => {
    const rows = (odd) =>
      indented(
        8,
        many(500, (at) => `${word(at)} row ${at} value ${at === 400 ? odd : 'same'} and so on`),
      );
    const report = ['--- FAIL: TestRows (0.00s)', '    got:', ...rows('x  y'), '    want:', ...rows('x y'), 'FAIL'];
    expect(shown('go test', report.join('\n'), { exitCode: 1 })).toMatch(/got:.*value x {2}y.*want:.*value x y/s);
  });

  test("ticks in a failure's captured output, or after the tally, are no passing lines", () => {
    const ticks = many(20, (at) => `✓ dropped table ${word(at)}`).join('\n');
    const results = many(40, (at) => `test t${at} ... ok`).join('\n');
    const tally = 'test result: FAILED. 40 passed; 1 failed';
    expect(shown('cargo test', `${results}\n---- r stdout ----\n${ticks}\nfailures:\n${tally}`)).toContain(ticks);
    expect(shown('cargo test; ./migrate', `${results}\n${tally}\n${ticks}`)).toContain(ticks);
  });

  test('failures with one error keep their own arguments and failing lines', () => {
    const failure = (at) => [
      `____ test_${word(at)} ____`,
      `x = ${at * 111}`,
      `>       assert is_${word(at)}(x)`,
      'E       assert False',
    ];
    const more = [
      'E        +  where False = the result of a long and much repeated explanation',
      't.py:9: AssertionError',
    ];
    const text = shown(
      'pytest',
      ['==== FAILURES ====', ...many(12, (at) => [...failure(at), ...more]).flat()].join('\n'),
    );
    expect(text).toContain(`\ntest_${word(7)} | x = 777 | assert is_${word(7)}(x)\n`);
  });

  test('are not clipped to look the same when a run is over its budget', () => {
    const long = (middle) => `${'ab '.repeat(500)}${middle}${' cd'.repeat(500)}`;
    const noise = many(900, (at) => `${word(at)} went to ${word(at + 5000)}`);
    const values = `    got: ${long('left')}\n    want: ${long('right')}`;
    expect(
      shown('go test', [...noise, '--- FAIL: TestLong (0.00s)', values, 'FAIL'].join('\n'), { exitCode: 1 }),
    ).toContain(values);
  });
});

describe('rows and records', () => {
  test.each([
    ['kubectl get pods --no-headers', (at) => `web-${at}   ${at ? '1/1   Running' : '0/1   CrashLoopBackOff'}   4d`],
    ['aws s3 ls s3://b/', (at) => `${time(at)}    ${1000 + at} backup-${at}.sql.gz`],
    ['./export', (at) => `${at},${time(at)},INFO,${at * 3}`],
    ['./export', (at) => `${time(at)} order-${at} ${at * 3}.00`],
    ['./orders', (at) => `${time(at)} order ${at} was sent back`],
    ['./clean --dry-run', (at) => `${time(at)} INFO would delete volume ${at}`],
    ['backup list', (at) => `${time(at)} nightly backup number ${at}`],
    ['git log --format="%ad %s"', (at) => `${time(at)} Bump the version to 1.${at}`],
    ['./probe', (at) => `== host ${at}\nreachable: yes\nDays left: ${at}`],
    ['python train.py', (at) => `Epoch ${at}/300 - loss: 0.${at}`],
  ])('from %s are all there %#', (command, row) => {
    expect(run(command, many(300, row).join('\n')).action).toBe('keep');
  });

  test('a large plan keeps every address', () => {
    const resource = (at) => [
      `  # aws_instance.node[${at}] will be destroyed`,
      '  - resource "aws_instance" "node" {',
      ...['id', 'ami', 'private_ip'].map((key) => `      - ${key} = "${key}-${at}" -> null`),
      '    }',
    ];
    const text = shown(
      'terraform plan',
      ['Terraform will perform the following actions:', ...many(200, resource).flat()].join('\n'),
    );
    for (const at of many(200, Number))
      expect(text).toContain(`node[${at}] will be destroyed\n      - id = "id-${at}"`);
  });

  test('a wide table of numbers names its columns again', () => {
    const rows = many(45, (at) =>
      Object.fromEntries([...'abcdef'].map((key, index) => [`${key}_total`, at * 7 + index])),
    );
    const reminders = shown('curl api', JSON.stringify(rows)).match(/^\(columns: a_total b_total .* f_total\)$/gm);
    expect(reminders).toHaveLength(2);
  });
});

describe('headings', () => {
  test('keep their paths, also where deep ones are only counted', () => {
    const section = (name) => [name, ...many(3000, (at) => `${name.toLowerCase()}/${word(at % 9)}/${word(at)}.ts`)];
    const lines = shown('./list', [...section('OLD'), ...section('NEW')].join('\n')).split('\n');
    const split = lines.indexOf('NEW');
    expect(lines.slice(0, split).join('\n')).toMatch(/^OLD\nold\/\{[^\n]*\(334\)[^\n]*\}$/);
    expect(lines[split + 1]).toMatch(/^new\/\{/);
  });

  test('keep their diagnostics', () => {
    const errors = (message) => many(12, (at) => `src/file${at}.ts(1,2): error TS2304: Cannot find name '${message}'.`);
    const text = shown('make', ['> cart', ...errors('x'), '> tax', ...errors('x')].join('\n'), { exitCode: 1 });
    expect(text).toMatch(/^> cart\n.*\n same message at: .*\n> tax\n.*\n same message at: .*\n\[tersel/);
  });

  test('keep their log lines', () => {
    const log = (pod, from) => [`== ${pod}`, ...many(60, (at) => `${time(at)} INFO served in ${from + at} ms`)];
    expect(shown('stern logs', [...log('web', 100), ...log('api', 900)].join('\n'))).toMatch(
      /== web\n.*101\.\.158\]\n.*\n== api\n.*901\.\.958\]/,
    );
  });

  test('of workspaces that ran side by side survive a cut', () => {
    const lines = many(1200, (at) => `${at % 2 ? 'cart' : 'tax'} test: ${word(at)} went to ${word(at + 5000)}`);
    lines.splice(601, 0, 'cart test: Error: the one');
    lines.push('tax test:  3 passed');
    const kept = shown('pnpm -r test', lines.join('\n'), { exitCode: 1 }).split('\n');
    const headingOf = (line) => kept.slice(0, kept.indexOf(line)).findLast((one) => one.startsWith('[from '));
    expect([headingOf('Error: the one'), headingOf(' 3 passed')]).toEqual(['[from cart test:]', '[from tax test:]']);
  });
});

describe('a fold', () => {
  test('says what varied, and keeps the extremes of a series', () => {
    const line = (at) =>
      `${time(at)} INFO step ${at} on gpu${at % 2} loss=${(Math.abs(at - 40) / 100 + 0.2).toFixed(2)}`;
    expect(shown('tail train.log', many(100, line).join('\n')).split('\n').slice(0, -1)).toEqual([
      `${line(0)} [+97 alike, the last at ${time(98)}: step 1..98, on gpu1|gpu0, loss=0.21..0.78]`,
      line(40),
      line(99),
    ]);
  });

  test.each([
    ['1,107', '8,909', (at) => `${2 + (at % 5)},${100 + ((at * 37) % 900)}`],
    ['1,11', '9,76', (at) => `${2 + (at % 5)},${10 + ((at * 37) % 90)}`],
    ['00:00:07', '00:59:10', (at) => `00:0${1 + (at % 3)}:${10 + (at % 50)}`],
    ['0m59s', '12m01s', (at) => `${1 + (at % 8)}m${10 + (at % 50)}s`],
  ])('keeps the extremes %s and %s', (least, greatest, usual) => {
    const values = many(90, usual).with(30, least).with(60, greatest);
    const text = shown('tail job.log', values.map((value, at) => `${time(at)} INFO took ${value} in all`).join('\n'));
    for (const value of [least, greatest]) expect(text).toContain(`took ${value} in all\n`);
  });

  test('ends at a silence and at a change of state, and leaves the milestones of a log', () => {
    const beats = many(90, (at) => `${time(at < 45 ? at : at + 2000)} INFO beat ${at}`);
    expect(shown('tail job.log', beats.join('\n'))).toContain(`${beats[44]}\n${beats[45]} [+`);
    const states = many(120, (at) => `${time(at)} INFO breaker ${at % 60 < 30 ? 'open' : 'closed'} after ${at}`);
    expect(shown('tail job.log', states.join('\n')).match(/\w+(?= after \d+ \[)/g)).toEqual([
      'open',
      'closed',
      'open',
      'closed',
    ]);
    const phases = many(120, (at) => `${time(at)} INFO ${at % 20 ? 'deleted' : 'tenant'} ${at}`);
    expect(shown('tail job.log', phases.join('\n')).match(/tenant \d+$/gm)).toHaveLength(6);
  });

  test('of a very large log keeps its extremes too', () => {
    const line = (at) => `10:00:00 INFO step ${at} loss=${(Math.abs(at - 9000) / 1e5 + 0.2).toFixed(5)}`;
    expect(shown('./train', many(20_000, line).join('\n'))).toContain(`\n${line(9000)}\n`);
  });

  test('takes unknown text only above its budget', () => {
    const lines = (count) => many(count, (at) => `shard ${at} holds ${at * 3} keys`).join('\n');
    expect(run('./shards', lines(500)).action).toBe('keep');
    expect(shown('./shards', lines(900))).toMatch(
      /^shard 0 holds 0 keys \[\+898 alike: shard 1\.\.898, holds \(898 values\)\]\n/,
    );
  });

  test('of results in another language repeats their word, and leaves timed lines that are no results', () => {
    const results = many(40, (at) => `  Réussi Boutique.Panier.${word(at)} [${at} ms]`);
    expect(shown('dotnet test', [...results, '', 'total : 40'].join('\n'))).toContain(
      '[+39 more "Réussi" in this run]',
    );
    expect(run('dotnet test', many(40, (at) => `GET /${word(at)} ${at}ms`).join('\n')).action).toBe('keep');
  });
});

describe('a search over its budget', () => {
  const hit = (at) => `${word(at)}.slots = take(node.${word(at + 1)}, ${at});`;
  const ODD = 'if (frame.slots) free(frame);';

  test.each([
    ['in few files', (at, text) => `src/f${at % 3}.c:${at}:${text}`],
    ['in many files', (at, text) => `src/${word(at)}/f.c:${at}:${text}`],
    ['in one file', (at, text) => `${at}:${text}`],
  ])('uses it, and keeps the hit that is unlike the rest, %s', (_, place) => {
    const lines = many(1500, (at) => place(at, at === 1000 ? ODD : hit(at))).sort();
    const text = shown('grep -rn slots src', lines.join('\n'));
    expect(text).toContain(ODD);
    expect(text.length).toBeGreaterThan(14_000);
    expect(text.length).toBeLessThan(16_500);
  });
});

describe('a pointer', () => {
  const PASS = [...many(40, (at) => `${word(at)} was checked against ${word(at + 50)}`), '40 passed'].join('\n');
  const history = (...calls) => ({ recent: calls.map(([command, output]) => run(command, output).seen) });

  test('names the command in full, and repeats the verdict', () => {
    expect(
      shown('npm test -- cart', PASS, {}, history(['npm test -- cart', PASS], ['npm test -- tax', 'x'.repeat(300)])),
    ).toBe(
      `40 passed\n[tersel: same output as the last run of \`npm test -- cart\`; ask again for the text, or read ${SAVED}]`,
    );
  });

  test.each([
    ['long', PASS.replaceAll('checked', 'lost')],
    ['short', '1 failed'],
  ])('never goes past a later run that was %s', (_, failure) => {
    expect(run('npm test', PASS, {}, history(['npm test', PASS], ['npm test', failure])).action).toBe('keep');
  });

  test('never repeats a credential from another call', () => {
    const { recent } = history(['deploy --token fake456', PASS]);
    expect(JSON.stringify(recent)).not.toContain('fake456');
    expect(run('./other', PASS, {}, { recent }).action).toBe('keep');
  });
});

test('a rewrite that saves under 50 tokens is not made', () => {
  const paths = (count) => many(count, (at) => `src/shop/${word(at)}.ts`).join('\n');
  expect([run('git ls-files', paths(12)).action, run('git ls-files', paths(40)).action]).toEqual(['keep', 'replace']);
});

test('of a redrawn screen the last stays, with an error that only an earlier one had', () => {
  const screen = (at) =>
    `\x1b[2J\x1b[Hround ${at}\n${at === 2 ? 'error: lost a worker\n' : ''}${many(9, word).join('\n')}`;
  expect(shown('./top', many(9, screen).join('\n')).split('\n').slice(0, 4)).toEqual([
    '[errors on earlier screens:]',
    'error: lost a worker',
    '[the last screen:]',
    'round 8',
  ]);
});

test('lines that the cursor went back over are dropped', () => {
  const frame = (at) => `${at > 0 ? '\x1b[2A' : ''}cart: ${at} of 40 objects\ntax: ${at} of 40 objects`;
  expect(shown('./pull', many(40, frame).join('\n'))).toMatch(
    /^cart: 39 of 40 objects\ntax: 39 of 40 objects\n\[tersel/,
  );
});

test.each([
  ['10:00:01 ', '✓ src/a.test.ts (3 tests) 4ms'],
  ['2026-03-04T10:00:00.123456Z 01O ', '✓ src/a.test.ts (3 tests) 4ms'],
  ['', '//src/cart:test   (cached) PASSED in 0.3s'],
  ['', '[info] - should add'],
  ['', '00:01 +7: test/cart_test.dart: adds'],
  ['', '[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in a.CartTest'],
])('"%s%s" is cut as a passing line', (prefix, line) => {
  const lines = [...many(80, (at) => line.replace(/a\b|cart|add/i, `$&${at}`)), '80 passed'];
  const text = shown('./ci', lines.map((one) => prefix + one).join('\n'));
  expect([text.includes('80 passed\n'), text.length < 300]).toEqual([true, true]);
});
