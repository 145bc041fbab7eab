import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { o200k } from '../../benchmarks/cases.ts';
import { percent } from '../../installer/analysis/figures.ts';
import { RULES } from '../../rules/text.ts';
import { noisyLog } from './rig/samples.ts';
import { makeSandbox } from './rig/sandbox.ts';
import { claudeReply, claudeTalk, jsonl } from './rig/usage.ts';

const README = readFileSync('README.md', 'utf8');
const SAMPLE = 'benchmarks/corpus/go-test-v-fail.txt';
const blocks = (language) =>
  [...README.matchAll(new RegExp(`\`\`\`${language}\\n([^\`]*)\`\`\``, 'g'))].map((match) => match[1]);

// The first block runs elsewhere: `npm test` is this suite, and `./install.sh` rebuilds, so it is in readme.dist.test.ts.
test("the README's commands run in order, and print the example that it shows", () => {
  const box = makeSandbox();
  box.write(join('app', SAMPLE), readFileSync(SAMPLE));
  box.write(join(box.bin, 'tersel'), `#!/bin/sh\nexec node "${join(process.cwd(), 'dist/tersel.js')}" "$@"\n`, 0o755);
  box.write('.claude/projects/shop/one.jsonl', claudeTalk(claudeReply('m', { input: 9000, output: 60 })));
  const commands = blocks('sh').slice(1).join('').trim().split('\n');
  const runs = commands.map((command) => box.run(['/bin/sh', '-c', command]));
  expect(runs.map(({ status }) => status)).toEqual(commands.map(() => 0));
  const printed = runs.map(({ stdout }) => stdout.replace(box.home, '~').replace(/\d{9}\.txt/, '123456789.txt'));
  expect(printed).toContain(blocks('text')[0]);
});

test("the README's carry is what a carry leaves of that run", () => {
  const box = makeSandbox();
  const shell = (req, command, output) => ({ role: 'tool', tool: 'Bash', kind: 'shell', command, output, req });
  const records = [
    { role: 'user', text: 'Why do the tests fail?' },
    { ...shell(0, 'go test -v ./...', readFileSync(SAMPLE, 'utf8')), exitCode: 1 },
    shell(1, 'make', noisyLog(120_000)),
    { role: 'assistant', text: 'Done.', req: 2 },
  ];
  expect(box.tersel(['carry', box.write('talk.jsonl', jsonl(records))]).stdout).toContain(blocks('text')[1]);
});

test("the README's sizes are those of its example and of the rules", () => {
  const lines = (text) => text.trimEnd().split('\n').length;
  expect(README).toContain(`[${lines(readFileSync(SAMPLE, 'utf8'))} lines](${SAMPLE})`);
  expect(README).toContain(`The model reads ${lines(blocks('text')[0])}:`);
  expect(README).toContain(`are ${o200k(RULES)} tokens`);
});

test.each(['README.md', 'docs/benchmarks.md'])('the savings in %s are those that the benchmark wrote', (page) => {
  const { native, neutral } = JSON.parse(readFileSync('benchmarks/results/replay.json', 'utf8')).defaultInstall;
  const others = neutral.filter(({ client }) => ['pi', 'copilot-cli'].includes(client));
  const text = readFileSync(page, 'utf8').replace(/ +/g, ' ');
  const row = (name, conversations, { saved, median }) =>
    `| ${name} | ${conversations} | ${percent(saved)} | ${percent(median)} |`;
  for (const one of [...native, ...others]) {
    // The Codex transcripts are of a model that is no longer a default one.
    const [name, figures] =
      one.client === 'codex' ? [`${one.name}, default models`, one.withoutShrinking] : [one.name, one];
    expect(text).toContain(row(name, one.conversations, figures));
  }
});

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page) {
  const headings = readFileSync(page, 'utf8').match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

const pagesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: folder !== '.' })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));

test.each([
  ...['.', 'docs'].flatMap((folder) => pagesIn(folder, /\.md$/)),
  ...['benchmarks', 'clients', 'hooks', 'installer', 'rules'].flatMap((folder) => pagesIn(folder, /README\.md$/)),
])('the links in %s lead somewhere', (page) => {
  const text = readFileSync(page, 'utf8').replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
  const links = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
