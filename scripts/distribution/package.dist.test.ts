import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { NODES } from './places.ts';
import { meetStranger } from './stranger.ts';

const { repository, tarball } = inject('release');
const GIT_URL = `git+file://${repository}`;
const ONLY = ['--only', 'claude'];

test('the tarball is under 500 KB, and has no source, test or corpus', () => {
  const files = execFileSync('tar', ['-tzf', tarball], { encoding: 'utf8' }).trim().split('\n');
  expect(files).toEqual(expect.arrayContaining(['package/dist/tersel.js', 'package/LICENSE']));
  expect(files.filter((path) => /\.test\.|fixtures|corpus|holdout|benchmarks\/|(?<!\.d)\.ts$/.test(path))).toEqual([]);
  expect(statSync(tarball).size).toBeLessThan(500_000);
});

describe.each(NODES)('on Node %s the main job runs', (major) => {
  test.each([
    ['the tarball', tarball],
    ['a git URL', GIT_URL],
  ])('after npm install of %s', async (_, source) => {
    const { box, succeed, doMainJob } = meetStranger(major);
    box.write('app/package.json', '{}');
    await succeed(['npm', 'install', source]);
    await doMainJob(() => succeed(['node_modules/.bin/tersel', ...ONLY]));
  });

  test('through npx of a git URL', async () => {
    const { succeed, doMainJob } = meetStranger(major);
    await doMainJob(() => succeed(['npx', '--yes', GIT_URL, ...ONLY]));
  });
});

const USE = `const outcome: tersel.Outcome = tersel.compress({ kind: 'shell', toolName: 'sh', command: 'x', output: 'y' });
export const text: string = outcome.action === 'replace' ? outcome.text : outcome.reason;
// @ts-expect-error The types are not "any".
export const wrong: string = tersel.estimateTokens(text);
`;

test.each([
  ['nodenext', 'nodenext'],
  ['preserve', 'bundler'],
])('a consumer with module %s can check its types, import it and require it', async (module, moduleResolution) => {
  const { box, succeed } = meetStranger('18');
  box.write('app/package.json', '{}');
  await succeed(['npm', 'install', tarball]);
  box.write('app/esm.mts', `import * as tersel from 'tersel';\n${USE}`);
  box.write('app/cjs.cts', `import tersel = require('tersel');\n${USE}`);
  const compilerOptions = { module, moduleResolution, target: 'es2022', lib: ['es2022'], types: [], strict: true };
  box.write('app/tsconfig.json', JSON.stringify({ compilerOptions }));
  await succeed([process.execPath, resolve('node_modules/typescript/bin/tsc')]);
  for (const file of ['esm.mjs', 'cjs.cjs']) await succeed(['node', file]);
});
