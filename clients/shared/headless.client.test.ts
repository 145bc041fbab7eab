import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../rules/text.ts';
import { clientProgram, converse, makeClientSandbox } from '../../scripts/testing/rig/driver.ts';
import { claudeDriver } from '../../scripts/testing/rig/drivers/claude.ts';
import { codexDirectDriver } from '../../scripts/testing/rig/drivers/codex.ts';
import { TARBALL } from '../../scripts/testing/rig/places.ts';
import { BURIED_ERROR, occurrences } from '../../scripts/testing/rig/samples.ts';
import { FILES } from '../../scripts/testing/rig/subjects.ts';
import { posixQuote } from './install/quote.ts';

const SECTION = readFileSync('docs/clients.md', 'utf8').split('## CI and headless runs')[1];
const [CLAUDE, REPLACED] = [...SECTION.matchAll(/```sh\n([^`]*)\n```/g)].map(([, block]) => block.split('\n'));
const CODEX = CLAUDE.with(0, REPLACED[0]).with(2, REPLACED[1]);

/** Runs the lines in a fresh home. The client on the PATH is the real one, pointed at the scripted model. */
async function runJob(name, driver, lines) {
  const box = makeClientSandbox();
  box.write('app/package.json', JSON.stringify({ scripts: { test: 'node print.js' } }));
  box.write('app/print.js', `console.log(${JSON.stringify(FILES.failing)}); process.exitCode = 1;`);
  const launch = (_, url) => {
    const { argv, env } = driver.launch(box, url, { args: [] });
    const settings = argv.filter((word, at) => word === '-c' || argv[at - 1] === '-c').map(posixQuote);
    const shim = `#!/bin/sh\nexec ${posixQuote(clientProgram(name))} "$@" ${settings.join(' ')}\n`;
    box.write(join(box.bin, name), shim, 0o755);
    const PATH = [box.env.PATH, dirname(process.execPath)].join(delimiter);
    return { argv: ['/bin/sh', '-ec', lines.join('\n')], env: { ...env, PATH, TERSEL_SOURCE: TARBALL } };
  };
  const { context, results } = await converse({ ...driver, launch }, box, { steps: [driver.shell('npm test')] });
  expect(occurrences(context, RULES.trim())).toBe(1);
  expect(results[0].text).toContain(BURIED_ERROR);
  return { output: results[0].text, stats: JSON.parse(box.read('app/tersel-stats.json')) };
}

test.each([
  ['claude', claudeDriver, CLAUDE],
  ['codex', codexDirectDriver, CODEX],
])("the manual's recipe for CI works in %s", async (name, driver, lines) => {
  const { output, stats } = await runJob(name, driver, lines);
  expect(output.length).toBeLessThan(FILES.failing.length / 2);
  expect(stats.calls).toBe(1);
  expect(stats.estimate.dollars).toBeGreaterThan(0);
  expect(stats.netTokensSaved).toBeGreaterThan(0);
});

test('without its flag, Codex gets the rules, and nothing is shortened or counted', async () => {
  const lines = CODEX.map((line) => line.replace('--dangerously-bypass-hook-trust', ''));
  const { output, stats } = await runJob('codex', codexDirectDriver, lines);
  expect(output).toContain(FILES.failing);
  expect(stats).toMatchObject({ calls: 0, netTokensSaved: 0 });
});
