import { describe, expect, test } from 'vitest';
import { compress } from './compress.ts';

const run = (command, lines, more = {}, context = {}) =>
  compress(
    { kind: 'shell', toolName: 'Bash', command, output: lines.join('\n'), ...more },
    { savedAt: '/s', ...context },
  );
const shown = (command, lines, more, context) => run(command, lines, more, context).text ?? lines.join('\n');
const many = (count, line) => Array.from({ length: count }, (_, at) => line(at));
const word = (at) => [...String(at * 7919)].map((digit) => 'bakedlimos'[digit]).join('');

const log = (count) =>
  many(count, (at) => `2026-05-03 09:00:00,${100 + (at % 900)} INFO charge for invoice ${at * 13}`);
const ticks = (count, indent = '  ') => many(count, (at) => `${indent}✓ ${word(at)} responds`);

describe('what a call asked for', () => {
  test.each([
    ['grep charge app.log'],
    ['docker logs web | rg charge'],
    ["awk '$4 == 1' app.log"],
    ['sed -n 100,500p app.log'],
    ["sed -ne '/charge/p' app.log"],
    ["perl -ne 'print if /charge/' app.log"],
    ['zgrep charge app.log.gz'],
    ['echo "$(grep charge app.log)"'],
    ['docker logs web | sort -k8 | head -400'],
    ["python - <<'END'\nprint(slowest())\nEND"],
    ['make -Bn'],
    ['jq -r .line events.json'],
    ['./billing list'],
    ['./purge --dry-run'],
    ['DRY_RUN=1 ./purge'],
    ['', { kind: 'mcp' }],
  ])('by %j stays until it is over its budget', (command, more) => {
    expect(run(command, log(400), more).action).toBe('keep');
    expect(run(command, log(2000), more).steps).toEqual(['log']);
  });

  test.each(['./billing', 'grep -v health app.log', 'docker logs web | tail -400', './billing | tee app.log'])(
    'is not all of %s',
    (command) => {
      expect(run(command, log(400)).steps).toEqual(['log']);
    },
  );

  test('has a wide budget with an error too, unless it is a log that an MCP tool passes on', () => {
    const lines = [...log(200), '2026-05-03 09:00:01,000 ERROR no disk'];
    expect([run('grep 2026 app.log', lines).action, run('', lines, { kind: 'mcp' }).action]).toEqual([
      'keep',
      'replace',
    ]);
  });

  test('may show only in the text', () => {
    const lines = log(400).map((line) => line.replace('charge', 'would charge'));
    expect(run('./billing', lines).action).toBe('keep');
  });

  test('is spared by filters and by the readers of JSON reports', () => {
    const crates = many(40, (at) => `   Compiling ${word(at)} v1.0.0`);
    expect([run('cargo build | grep Compiling', crates).action, run('cargo build', crates).action]).toEqual([
      'keep',
      'replace',
    ]);
    const events = many(40, (at) => JSON.stringify({ Action: 'pass', Package: 'a', Test: word(at), Elapsed: at }));
    expect(shown('go test -json | grep pass', events)).toContain(word(39));
  });

  test.each([
    ['http://app.localhost/', 'keep'],
    ['http://[::1]:80/', 'keep'],
    ['http://192.168.1.4/', 'keep'],
    ['http://web/', 'keep'],
    ['https://shop.test/', 'keep'],
    ['https://dev.shop.example:3000/', 'keep'],
    ['$BASE/cart', 'keep'],
    ['https://shop.example/', 'replace'],
  ])('is the markup of a page unless a public site sent it: %s', (url, action) => {
    const page = ['<html>', ...many(60, (at) => `<p class="row">${word(at)}</p>`), '</html>'];
    expect(run(JSON.stringify({ url }), page, { kind: 'web' }).action).toBe(action);
    expect(run(`curl -s "${url}"`, page).action).toBe(action);
  });

  test('may be what a program logs in a short run without trouble', () => {
    expect(run('./overdue', log(100)).action).toBe('keep');
    expect(run('./overdue', [...log(100), '2026-05-03 09:00:01,000 ERROR no disk']).steps).toEqual(['log']);
  });
});

describe('ticks', () => {
  const SEEDED = many(9, (at) => `✓ Created user ${at}`);

  test.each([
    ['30 passing', true],
    ['32 tests, 2 failures', true],
    ['Tests: 33, Assertions: 70, Errors: 1, Skipped: 2.', true],
    ['29 passing', false],
    ['31 passing', false],
    ['done', false],
  ])('before "%s" are passing tests: %s', (tally, passing) => {
    expect(shown('npm test', [...ticks(30), '', tally]).includes('✓')).toBe(!passing);
  });

  test("of another program stay, beside a runner's and in place of them", () => {
    const both = shown('npm test', [...SEEDED, '', ...ticks(40), '', '40 passing']);
    expect(both).toBe(`${SEEDED.join('\n')}\n\n40 passing\n[tersel: cut 40 lines of passing tests; original: /s]`);
    expect(shown('npm test', [...SEEDED, ...ticks(20, ''), '..........', '', '90 passing'])).toContain(
      SEEDED.join('\n'),
    );
  });

  test('stay where the run was narrowed to a few, however many suites pass', () => {
    const suite = (at) => [`▶ ${word(at)}`, `  ${at ? '﹣' : '✔'} rounds ${at} (1ms)`, `✔ ${word(at)} (2ms)`];
    const lines = [...many(20, suite).flat(), 'ℹ tests 20', 'ℹ suites 20', 'ℹ pass 1', 'ℹ fail 0', 'ℹ skipped 19'];
    expect(shown('node --test', lines)).toContain('✔ rounds 0');
  });

  test('may be fewer than the tally behind tail', () => {
    expect(shown('npm test | tail -32', [...ticks(30), '', '500 passing'])).toMatch(/^500 passing\n/);
  });
});

describe('lines that depend on each other', () => {
  const prose = (from) => many(400, (at) => `${word(from + at)} went to ${word(from + at + 5000)}`);

  test("a green TAP run keeps its tally under a client's preview, and no passing title", () => {
    const tests = many(1200, (at) => [`# throws an error for ${word(at)}`, `ok ${at + 1} should be equal`]).flat();
    const tally = ['1..1200', '# tests 1200', '# pass  1197', '# skip  3'];
    const lines = ['TAP version 13', ...tests, '', ...tally];
    const text = shown('npx tape test/*.js', lines, { baseline: lines.join('\n').slice(0, 2200), isPreviewed: true });
    expect([text.includes(tally.join('\n')), text.includes('throws')]).toEqual([true, false]);
  });

  test('what a passing test printed does not move under a failure', () => {
    const results = many(40, (at) => `test t${at} ... ok`);
    const lines = ['test bad ... FAILED', ...results, 'opening the replica', 'test last ... ok', '41 passed; 1 failed'];
    expect(shown('cargo test', lines)).toContain('test t39 ... ok\nopening the replica');
  });

  test("a line of go test -json stays under its own test's name", () => {
    const event = (Test, Output) => JSON.stringify({ Action: 'output', Package: 'a', Test, Output: `${Output}\n` });
    const lines = [
      ...many(20, (at) => event(`Test${at}`, `=== CONT  Test${at}`)),
      event('Test3', '    a_test.go:4: no radio'),
    ];
    expect(shown('go test -json', lines)).toContain('=== NAME  Test3\n    a_test.go:4: no radio');
  });

  test("unittest's name of a test goes with the result under it", () => {
    const results = many(20, (at) => [`test_${word(at)} (a.B)`, `Checks it ... ${at === 7 ? 'FAIL' : 'ok'}`]).flat();
    const text = shown('python -m unittest -v', [...results, '', 'Ran 20 tests in 0.1s', '', 'FAILED (failures=1)']);
    expect(text.match(/^test_.*\n.*/gm)).toEqual([`test_${word(7)} (a.B)\nChecks it ... FAIL`]);
  });

  test("a budget keeps a panic's one frame in the project, with its function", () => {
    const frames = many(30, (at) => [`runtime.${word(at)}()`, `\t/usr/local/go/src/runtime/a.go:${at} +0x1`]).flat();
    const own = ['shop.Total()', '\t/app/shop/total.go:7 +0x1d'];
    const lines = [...prose(0), 'panic: no total', '', 'goroutine 1 [running]:', ...frames, ...own, ...prose(900)];
    for (const command of ['./shop', './shop | grep .'])
      expect(shown(command, lines, { exitCode: 2 }, { maxChars: 1500 })).toContain(own.join('\n'));
  });

  test('a budget keeps the line above compared values', () => {
    const report = (at) => [
      `    a_test.go:9: total of order ${at}:`,
      `        have: ${at}`,
      `        want: ${at + 1}`,
      `--- FAIL: Test${at} (0.00s)`,
    ];
    const lines = [0, 1, 2].flatMap((at) => [...prose(at * 900), ...report(at)]);
    const text = shown('go test', [...lines, ...prose(4000), 'FAIL'], { exitCode: 1 }, { maxChars: 1500 });
    for (const at of [0, 1, 2]) expect(text).toContain(report(at).slice(0, 3).join('\n'));
  });

  test('an error in a system header keeps the line of the project that included it', () => {
    const notes = many(20, (at) => `/usr/include/a.h:${at}:1: note: candidate ${word(at)}`);
    const lines = [
      'In file included from /usr/include/b.h:3,',
      '                 from main.c:4:',
      '/usr/include/a.h:9:1: error: no type',
      ...notes,
    ];
    expect(shown('gcc main.c', lines, { exitCode: 1 })).toMatch(/^ +from main\.c:4:\n.*error: no type\n\[tersel/);
  });

  test("tsc's errors are grouped past a short underline and a related place", () => {
    const report = (at) => [
      `src/a${at}.ts:1:5 - error TS2322: Type 'string' is not assignable to type 'number'.`,
      ...['', '1 let t: number = name;', '      ~', ''],
      "  src/b.ts:2:1 - 'name' is declared here.",
      ...['    2 name = "";', '      ~~~~', ''],
    ];
    const text = shown('tsc --pretty', many(12, report).flat(), { exitCode: 2 });
    expect([text.match(/is declared here/g).length, text.includes('a11.ts:1:5')]).toEqual([1, true]);
  });

  test('the last frame of a bar stays when other text is drawn over it', () => {
    const frames = many(40, (at) => `|${'█'.repeat(at + 1)}| ${at + 1} rows`);
    expect(shown('./load', [`${frames.join('\r')}\rFinished`])).toContain('| 40 rows\rFinished');
  });

  test.each([
    ['H<sub>2</sub>O costs <s>9</s> 5', 'H<sub>2</sub>O costs <s>9</s> 5'],
    ['<div hidden><div>Sold out</div></div>In stock', '<div hidden>\nSold out\n</div>\nIn stock'],
    ['<p title="a > b">the hidden cost</p>', '\nthe hidden cost\n'],
    ['<table><tr><td><p>a</p></td><td>b<br>c</td></tr></table>', '| a |b c\n'],
    ['<table><tr><td colspan="2">a</td></tr></table>', '<td colspan="2">a</td>'],
    ['<table><tr><td><i class="check"></i></td></tr></table>', '<i class="check">'],
    ['<ol start="4"><li>a<ul><li>b</li></ul></li></ol>', '<ol start="4">\n<li>\na<ul>\n<li>\nb</li>\n</ul>'],
    ['<math><msup><mi>x</mi><mn>2</mn></msup></math>', '<msup><mi>x</mi><mn>2</mn></msup>'],
  ])('a page says what %s does', (markup, text) => {
    const page = ['<html>', ...many(60, (at) => `<p class="row">${word(at)}</p>`), markup, '</html>'];
    const outcome = run('curl https://shop.example/', page);
    expect(outcome.text).toContain(text);
  });
});
