import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { makeNewUser } from './new-user.ts';
import { NODES } from './places.ts';

const { repository, tarball } = inject('release');
const GIT_URL = `git+file://${repository}`;
const ONLY = ['--only', 'claude'];

test('the tarball is under 1 MB, and has no source, test or corpus', () => {
  const files = execFileSync('tar', ['-tzf', tarball], { encoding: 'utf8' }).trim().split('\n');
  expect(files).toEqual(expect.arrayContaining(['package/dist/tersel.js', 'package/LICENSE']));
  expect(files.filter((path) => /\.test\.|fixtures|corpus|holdout|benchmarks\/|(?<!\.d)\.ts$/.test(path))).toEqual([]);
  expect(statSync(tarball).size).toBeLessThan(1_000_000);
});

/** The Nodes run in parallel, because a build from git spends most of its time waiting for the registry. */
async function onEveryNode(job) {
  const outcomes = await Promise.allSettled(NODES.map((major) => job(makeNewUser(major))));
  expect(outcomes.flatMap(({ reason }, at) => (reason ? `Node ${NODES[at]}: ${reason.stack}` : []))).toEqual([]);
}

describe(`on Node ${NODES.join(', ')} the main job runs`, () => {
  test.each([
    ['the tarball', tarball],
    ['a git URL', GIT_URL],
  ])('after npm install of %s', (_, source) =>
    onEveryNode(async ({ box, succeed, doMainJob }) => {
      box.write('app/package.json', '{}');
      await succeed(['npm', 'install', source]);
      await doMainJob(() => succeed(['node_modules/.bin/tersel', ...ONLY]));
    }),
  );

  test('through npx of a git URL', () =>
    onEveryNode(({ succeed, doMainJob }) => doMainJob(() => succeed(['npx', '--yes', GIT_URL, ...ONLY]))));
});

const USE = `const outcome: tersel.Outcome = tersel.compress({ kind: 'shell', toolName: 'sh', command: 'x', output: 'y' });
export const text: string = outcome.action === 'replace' ? outcome.text : outcome.reason;
// @ts-expect-error The types are not "any".
export const wrong: string = tersel.estimateTokens(text);
`;

test('a consumer can check its types, import it and require it', async () => {
  const { box, succeed } = makeNewUser('18');
  box.write('app/package.json', '{}');
  await succeed(['npm', 'install', tarball]);
  box.write('app/esm.mts', `import * as tersel from 'tersel';\n${USE}`);
  box.write('app/cjs.cts', `import tersel = require('tersel');\n${USE}`);
  const compilerOptions = { target: 'es2022', lib: ['es2022'], types: [], strict: true };
  box.write('app/tsconfig.json', JSON.stringify({ compilerOptions }));
  const tsc = [process.execPath, resolve('node_modules/typescript/bin/tsc')];
  await succeed([...tsc, '--module', 'preserve', '--moduleResolution', 'bundler', '--noEmit']);
  await succeed([...tsc, '--module', 'nodenext']);
  for (const file of ['esm.mjs', 'cjs.cjs']) await succeed(['node', file]);
});
