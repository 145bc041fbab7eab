import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { claudeReply, claudeTalk } from '../rig/usage.ts';
import { makeNewUser } from './new-user.ts';
import { NPMS, shellTool } from './places.ts';

const { repository, tarball } = inject('release');
const IS_WEEKLY = process.env.MATRIX === 'all';
const SHELLS = {
  'install.sh': ['dash'],
  'install.ps1': [shellTool('pwsh'), '-NoProfile', '-NonInteractive', '-File'],
};
const NODE_OF = { 10: '18', 11: '20', 12: '24' };

const userOn = (npm) => makeNewUser(NODE_OF[npm], npm);

async function serveTarball() {
  const server = createServer((_, response) => response.end(readFileSync(tarball)));
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}/tersel.tgz`;
}

/** Each gives the value of TERSEL_SOURCE. */
const SOURCES = {
  'a clone': () => undefined,
  'a tarball': (box) => {
    copyFileSync(tarball, join(box.home, 'clone/my tersel.tgz'));
    return '../clone/my tersel.tgz';
  },
  "a tarball's URL": serveTarball,
  'a git URL': () => `git+file://${repository}`,
};

/** A build takes half a minute, so only the weekly suite runs every case. */
const LEAN = [
  'install.sh on npm 10 installs from a clone',
  'install.sh on npm 11 installs from a tarball',
  "install.sh on npm 12 installs from a tarball's URL",
  'install.sh on npm 12 installs from a git URL',
  'install.ps1 on npm 10 installs from a tarball',
  'install.ps1 on npm 12 installs from a clone',
  'install.ps1 on npm 12 installs from a git URL',
];

const CASES = Object.keys(SHELLS).flatMap((script) =>
  NPMS.flatMap((npm) =>
    Object.keys(SOURCES).map((source) => [`${script} on npm ${npm} installs from ${source}`, script, npm, source]),
  ),
);

test.each(CASES.filter(([name]) => IS_WEEKLY || LEAN.includes(name)))('%s', async (_, script, npm, source) => {
  const { box, succeed, doMainJob } = userOn(npm);
  expect((await succeed(['npm', '--version'])).stdout).toMatch(new RegExp(`^${npm}\\.`));
  const clone = join(box.home, 'clone', "Ann's tersel");
  await succeed(['git', 'clone', '-q', repository, clone]);
  const env = { TERSEL_SOURCE: await SOURCES[source](box) };
  await doMainJob(() => succeed([...SHELLS[script], join(clone, script), '--only', 'claude'], { env }));
});

/** A git repository of the built package, which spares a test the build. */
async function makeBuiltRepository({ box, succeed }, name, fields = {}) {
  const manifest = { name, version: '1.0.0', bin: { [name]: 'dist/tersel.js' }, ...fields };
  const cwd = join(box.write(`${name}/package.json`, JSON.stringify(manifest)), '..');
  await succeed(['tar', '-xf', tarball, '--strip-components=1', 'package/dist'], { cwd });
  const commit = 'git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm test';
  await succeed(['sh', '-c', commit], { cwd });
  return `git+file://${cwd}`;
}

test.each(Object.keys(SHELLS))(
  "%s leaves npm 12's ban on git in force for the source's dependencies",
  async (script) => {
    const user = userOn('12');
    const dependencies = { other: await makeBuiltRepository(user, 'other') };
    const env = { TERSEL_SOURCE: await makeBuiltRepository(user, 'tersel', { dependencies }) };
    const run = await user.attempt([...SHELLS[script], join(repository, script), '--version'], { env });
    expect(run).toMatchObject({ status: 1, stderr: expect.stringMatching(/EALLOWGIT.*Refusing to fetch "other@/s) });
  },
);

test.each(IS_WEEKLY ? NPMS : ['12'])('on npm %s the command that a message names for a git URL runs', async (npm) => {
  const user = userOn(npm);
  const env = { TERSEL_SOURCE: await makeBuiltRepository(user, 'tersel') };
  const { stdout } = await user.attempt(['dash', join(repository, 'install.sh'), 'status'], { env });
  const command = /run: (npx .*)/.exec(stdout)[1];
  await user.succeed(['sh', '-c', `${command} claude`], { env: { npm_config_yes: 'true' } });
  expect(user.box.read('.claude/settings.json')).toContain('tersel');
});

test.runIf(IS_WEEKLY).each(NPMS)("the README's commands work on npm %s, which blocks no script", async (npm) => {
  // The tests need Node 20.
  const { box, succeed } = makeNewUser(npm === '12' ? '24' : '20', npm);
  const cwd = join(box.home, 'clone');
  await succeed(['git', 'clone', '-q', repository, cwd]);
  box.write('.claude/projects/shop/one.jsonl', claudeTalk(claudeReply('m', { input: 9000, output: 60 })));
  expect((await succeed(['./install.sh', 'replay'], { cwd })).stdout).toContain('you spent $');
  expect((await succeed(['./install.sh'], { cwd })).stdout).toContain('Claude Code: installed');

  await succeed(['rm', '-r', 'dist'], { cwd });
  const { stdout, stderr } = await succeed(['npm', 'ci', '--foreground-scripts'], { cwd });
  expect(stdout + stderr).toMatch(/esbuild@\S+ postinstall/);
  expect(stderr).not.toMatch(/install-scripts|allowScripts/);
  expect(existsSync(join(cwd, 'dist/tersel.js'))).toBe(true);
  // One file that starts the built program stands for the quick suite, which CI runs whole.
  await succeed(['npm', 'test', '--', 'installer/main.test.ts'], { cwd });
});
