import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { o200k, readCases } from '../../benchmarks/cases.ts';
import { BURIED_ERROR, noisyLog, sourceFile } from '../../scripts/testing/rig/samples.ts';
import { compress } from './compress.ts';
import { decodeJson } from './json/decode.ts';

const SAVED = '/state/tersel/spill/123456789.txt';
const run = (command, output, more = {}, context = {}) =>
  compress({ kind: 'shell', toolName: 'Bash', command, output, ...more }, { savedAt: SAVED, ...context });
const shown = (command, output, more, context) => run(command, output, more, context).text ?? output;
const many = (count, line) => Array.from({ length: count }, (_, at) => line(at));
const word = (at) => [...String(at * 7919)].map((digit) => 'bakedlimos'[digit]).join('');

describe('the needed fact is not hidden', () => {
  test.each([
    ['git diff --name-only', 'src/a.ts\nsrc/b.ts\n'],
    ['tsc', 'sh: tsc: not found\n'],
    ['npm test', 'x'.repeat(60)],
    ['pytest', many(30, (at) => `${word(at)} is ${word(at + 99)} of ${word(at + 7)}`).join('\n')],
  ])('%s with output that nothing recognises is unchanged', (command, output) => {
    expect(run(command, output, { exitCode: 1 }).action).toBe('keep');
  });

  test('a detached head and all 40 paths stay', () => {
    const paths = many(40, (at) => `src/feature/${word(at)}.ts`);
    const text = shown(
      'git status',
      [
        'HEAD detached at 1a2b3c4',
        'Changes not staged for commit:',
        '  (use "git add <file>..." to update what will be committed)',
        ...paths.map((path) => `\tmodified:   ${path}`),
      ].join('\n'),
    );
    for (const fact of ['HEAD detached at 1a2b3c4', ...paths]) expect(text).toContain(fact);
    expect(text.match(/modified/g)).toHaveLength(1);
  });

  const FACTS = ['DB_FATAL_7: disk full', 'npm ERR! code E401', '错误：连接超时'];

  test.each([
    ['alike', (at) => `INFO request ${at} served`],
    ['all different', (at) => `${word(at)} went to ${word(at + 5000)}`],
  ])('errors in any language stay among 3,000 lines that are %s', (_, line) => {
    const text = shown(
      './deploy',
      many(3000, line)
        .toSpliced(1500, 0, ...FACTS)
        .join('\n'),
    );
    for (const fact of FACTS) expect(text).toContain(fact);
    expect(text.length).toBeLessThan(8500);
  });

  test('one error after fifty warnings stays', () => {
    const filler = many(900, (at) => `${word(at)} ${word(at + 1)} ${word(at + 2)}`);
    const warnings = many(50, (at) => `warning: ${word(at)} is deprecated, and ${'so on '.repeat(30)}`);
    expect(shown('make', [...filler, ...warnings, 'error: the one', ...filler].join('\n'))).toContain('error: the one');
  });

  test('code and coverage rows are not progress bars', () => {
    const facts = ['const f = xs[0].map(x => x.id)', 'src/cart.py     120     16    87%'];
    const text = shown('./report', `${noisyLog(5000)}\n${facts.join('\n')}\n${noisyLog(5000)}`);
    for (const fact of facts) expect(text).toContain(fact);
  });

  test('a carriage return drops progress frames, and nothing else', () => {
    expect(shown('./fetch', `${many(100, (at) => `fetching ${at}%`).join('\r')}\n`)).toMatch(
      /^fetching 99%\n\[tersel: cut overwritten progress;/,
    );
    const rows = many(30, (at) => `${word(at)} and ${word(at + 40)}`);
    expect(shown('./old-mac', `\x1b[1m${rows.join('\x1b[0m\r\x1b[1m')}`)).toBe(rows.join('\r'));
  });

  test('a cut lists the ids that it dropped', () => {
    const lines = many(4000, (at) => `${word(at % 900)} went to ${word(at % 700)}`);
    lines[2000] += ' SHOP-1182 2.14.7 9dd1140c';
    const text = shown('./report', lines.join('\n'));
    for (const id of ['SHOP-1182', '2.14.7', '9dd1140c']) expect(text).toContain(id);
  });
});

describe('budgets', () => {
  const prose = (count) =>
    many(count, (at) => `${word(at)} went to ${word(at + 5000)} by ${word(at + 9000)}`).join('\n');

  test('are wider without an error, and tighter in a full context', () => {
    expect(run('./x', `${prose(400)}\nThis cannot fail.`).action).toBe('keep');
    expect(shown('./x', `${prose(400)}\nerror: no`).length).toBeLessThan(8200);
    expect(shown('./x', prose(400), { contextUsed: 0.85 }).length).toBeLessThan(8200);
  });

  test('give way to errors, their places and the verdict', () => {
    const errors = many(200, (at) => `Error: ${word(at)} broke\n    at run (src/${word(at)}.ts:${at + 1}:1)`);
    const text = shown('./x', [...errors, prose(900), '200 failed, 3 passed', prose(300)].join('\n'));
    for (const fact of [...errors, '200 failed, 3 passed']) expect(text).toContain(fact);
  });

  test("beat the client's own cut, unless that hides a failure", () => {
    const quiet = prose(3000);
    const baseline = quiet.slice(0, 900);
    expect(shown('./x', quiet, { baseline }).length).toBeLessThan(900);
    const errors = many(40, (at) => `error: ${word(at)} could not be linked`);
    const revealed = run('./x', [quiet, ...errors, quiet].join('\n'), { baseline });
    expect([
      errors.every((line) => revealed.text.includes(line)),
      revealed.tokensAfter > revealed.tokensBefore,
    ]).toEqual([true, true]);
  });

  test('the head and the tail are as long as they are set to be', () => {
    const text = shown('seq 9000', many(9000, (at) => at + 1).join('\n'), {}, { headLines: 2, tailLines: 3 });
    expect(text).toBe(
      `1\n2\n[… 8995 lines]\n8998\n8999\n9000\n[tersel: cut 8995 lines for length; original: ${SAVED}]`,
    );
  });
});

describe('source stays exact', () => {
  const SOURCE = sourceFile(20_000);

  test.each([
    'cat a.ts',
    "cd app && sed -n '1,900p' a.ts",
    'nl -ba a.ts | sed -n 1,900p',
    'sudo head -900 src/log/a.ts',
    'git show HEAD~2:src/a.ts',
    'git -C app show :a.ts | tail -n 900',
    'ls; cat a.ts 2>&1',
    'find . -name "*.ts" | xargs cat',
    'find . -name a.ts -exec cat {} +',
    'bash -lc "cat a.ts"',
    'docker exec -u root web cat /app/a.ts',
    "ssh box 'cat a.ts'",
    'for f in *.ts; do echo $f; cat $f; done',
    'grep -n "" a.ts',
    'Get-Content a.ts',
  ])('%s', (command) => {
    expect(run(command, SOURCE).reason).toBe('source stays exact');
  });

  test.each([
    'cat server.log',
    'tail -n 900 logs/app.log',
    'make | head -900',
    'cat > a.ts <<EOF\ncat b.ts\nEOF\nmake',
    'echo "cat a.ts"; make',
  ])('%j is no file view', (command) => {
    expect(run(command, noisyLog(20_000)).action).toBe('replace');
  });

  const changed = fc.tuple(
    fc.constantFrom('+', '-'),
    fc.constantFrom(
      '',
      '  x = 1;  ',
      '\tif (a) {\r',
      '12:00:01 INFO ok 1',
      '✓ passes 3ms',
      '- item',
      '    at f (node_modules/a.js:1:1)',
    ),
  );

  test("a diff's changed lines are all there, byte for byte and in order", () => {
    const lock = `diff --git a/yarn.lock b/yarn.lock\n--- a/yarn.lock\n+++ b/yarn.lock\n@@ -1,0 +1,900 @@\n${many(900, (at) => `+  ${word(at)}`).join('\n')}`;
    fc.assert(
      fc.property(fc.array(changed, { minLength: 1, maxLength: 600, size: 'max' }), (pairs) => {
        const hunk = pairs.map((pair) => pair.join('')).join('\n');
        const text = shown(
          'git diff',
          `diff --git a/a.ts b/a.ts\nindex 1111111..2222222 100644\n--- a/a.ts\n+++ b/a.ts\n@@ -1,9 +1,9 @@\n${hunk}\n${lock}\n`,
          {},
          { maxChars: 500 },
        );
        expect(text).toContain(`diff a.ts\n@@ -1,9 +1,9 @@\n${hunk}\ndiff yarn.lock\n[generated file: +900 -0 lines]`);
        expect(shown('git diff | tail -600', hunk, {}, { maxChars: 500 })).toBe(hunk);
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});

describe('repeats', () => {
  const REPORT = many(40, (at) => `${word(at)} was checked against ${word(at + 50)}`);
  const after = (command, output, more) => ({ recent: [run(command, output, more).seen] });

  test('a second run shows the line that differs, and the line that has gone', () => {
    const next = REPORT.with(20, 'a new line').toSpliced(30, 1);
    const text = shown('./check', next.join('\n'), {}, after('./check', REPORT.join('\n')));
    expect(text).toMatch(/lines as in the last run/);
    for (const fact of ['\na new line\n', `- ${REPORT[20]}`, `- ${REPORT[30]}`]) expect(text).toContain(fact);
  });

  test('a changed line is shown even where it looks like all the others', () => {
    const log = noisyLog(9000);
    const next = log.replace('batch 40 in 580', 'batch 40 in 581');
    expect(shown('make', next, {}, { ...after('make', log), lastRun: log })).toMatch(
      /changed since the last run:\]\nwas: .* batch 40 in 580 ms\nnow: .* batch 40 in 581 ms\n\[tersel/,
    );
  });

  test("a run from another command's output is pointed to, but an error in it is shown again", () => {
    const lines = REPORT.with(20, BURIED_ERROR);
    const text = shown('./other', ['first', ...lines].join('\n'), {}, after('git log', lines.join('\n')));
    expect(text).toContain(`[… 19 lines as in the last run of \`git log\`]\n${BURIED_ERROR}`);
  });

  test('a view is replaced only by a pointer to the whole, and asking again brings the text', () => {
    const source = sourceFile(3000);
    const { recent } = after('cat a.ts', source);
    expect(run('cat a.ts', `${source}\n// more`, {}, { recent }).action).toBe('keep');
    const pointer = run('cat a.ts', source, {}, { recent });
    expect(pointer.text).toMatch(/^\[tersel: same output as the last run of `cat a\.ts`/);
    expect(
      run('cat a.ts', source, {}, { recent: [...recent, pointer.seen, run('ls', REPORT.join('\n')).seen] }).action,
    ).toBe('keep');
  });

  test("a skill's text is given once", () => {
    const skill = { kind: 'skill', toolName: 'Skill' };
    expect(run('pdf', noisyLog(9000), skill).action).toBe('keep');
    expect(run('pdf', noisyLog(9000), skill, after('pdf', noisyLog(9000), skill)).steps).toEqual(['repeat']);
  });

  test('a long string that an API echoes is pointed to', () => {
    const issue = (state) => JSON.stringify({ state, body: REPORT.join(' ') });
    const mcp = { kind: 'mcp', toolName: 'tracker_update' };
    expect(shown('', issue('done'), mcp, after('', issue('open'), mcp))).toMatch(
      /^\{"state":"done","body":".{59}\[… as in the last run of `tracker_update`\]"\}/,
    );
  });

  test('nothing points to what the client has cut', () => {
    const source = sourceFile(50_000);
    expect(run('cat a.ts', source, {}, after('cat a.ts', source, { baseline: 'a preview' })).action).toBe('keep');
  });
});

describe('JSON', () => {
  const ROW = '{"id":1234567890123456789,"price":1.10,"a":[1,2,3],"k":1,"k":2}';
  const rows = many(
    300,
    (at) => `{"id":1234567890123456789${at},"price":${at}.10,"a":[1,2,3],"user":{"name":"${word(at)}"}}`,
  );

  test.each([
    ['shell', `[\n  ${many(9, () => ROW.replaceAll(',', ',\n    ')).join(',\n  ')}\n]`],
    ['shell', rows.join('\n')],
    ['mcp', `{"rows":[${rows.join(',')}]}`],
  ])('from %s comes back whole from its decoder %#', (kind, json) => {
    const { text, dropped } = run('curl api', json, { kind }, { abbreviateKeys: true });
    expect([decodeJson(text), dropped]).toEqual([json.replace(/\n +|\n(?=\])/g, ''), []]);
  });
});

describe('escape hatches', () => {
  test.each([
    ['TERSEL_RAW=1 make', {}],
    ["$env:TERSEL_RAW = '1'; make", {}],
    ['cd app && env TERSEL_RAW=1 npx vitest', {}],
    ['sudo git --no-pager log', { bypass: ['git log'] }],
    ['./scripts/deploy.sh --now', { bypass: ['./scripts/*'] }],
    ['make', { lossless: true }],
    [`grep INFO ${SAVED}`, {}],
    ['tersel cat 123456789', {}],
  ])('%s with %j', (command, context) => {
    expect(run(command, noisyLog(20_000), {}, context).action).toBe('keep');
  });
});

describe('for any mixture of real output', () => {
  const cases = ['corpus', 'holdout/a', 'holdout/b'].flatMap((set) => readCases(`benchmarks/${set}`));
  const piece = fc
    .tuple(fc.constantFrom(...cases), fc.nat(), fc.nat(4000))
    .map(([{ output }, from, length]) => output.substr(from % output.length, length));
  const call = fc.tuple(
    fc.constantFrom('', ...cases.map(({ command }) => command)),
    fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join('\n')),
  );
  const holds = (check) => fc.assert(fc.property(call, check), { seed: 1, numRuns: 400 });

  test('a replacement is fewer real tokens, and has one marker exactly when something was dropped', () => {
    holds(([command, output]) => {
      const { action, text, dropped, savedAt } = run(command, output);
      if (action === 'keep') return;
      expect(o200k(text)).toBeLessThan(o200k(output));
      expect([text.split(SAVED).length - 1, savedAt]).toEqual(dropped.length > 0 ? [1, SAVED] : [0, undefined]);
    });
  });

  test('the lossless steps keep every word', () => {
    const words = (text) => text.match(/\p{L}{3,}/gu) ?? [];
    holds(([command, output]) => {
      const text = shown(command, output, {}, { lossless: true });
      expect(words(output).filter((one) => !text.includes(one) && !output.includes('\x1b'))).toEqual([]);
    });
  });
});
