import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { TestProject } from 'vitest/node';
import { readText } from '../../../hooks/platform/encoding.ts';
import { isRunning, NPMS, type NpmMajor, npmFolder, TOOL_SETS, type ToolSet, toolFolder } from './places.ts';

export interface Release {
  /** A git repository of the working tree, with nothing built or installed. */
  repository: string;
  tarball: string;
  /** npm's store of downloads. */
  downloads: string;
  /** All that npm needs of the real environment in order to reach its registry. */
  npmEnv: Record<string, string | undefined>;
}

declare module 'vitest' {
  interface ProvidedContext {
    release: Release;
  }
}

const NETWORK_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR'];

const output = (program: string, args: string[], cwd?: string): string =>
  execFileSync(program, args, { cwd, encoding: 'utf8' }).trim();

function installTools(set: ToolSet): void {
  const folder = toolFolder(set);
  const packages = TOOL_SETS[set];
  const stamp = join(folder, 'installed');
  if (isRunning(set) || readText(stamp) === packages.join(' ')) return;
  rmSync(folder, { recursive: true, force: true });
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
  const { error, status } = spawnSync('micromamba', [...args, ...packages], { stdio: 'inherit' });
  const cause = error ? 'micromamba is not on the PATH. Install it' : `micromamba exited with ${status}. See above`;
  if (status !== 0) throw new Error(`${packages.join(', ')} could not be fetched: ${cause}.`);
  writeFileSync(stamp, packages.join(' '));
}

function installNpm(major: NpmMajor): void {
  if (existsSync(npmFolder(major))) return;
  const folder = resolve(npmFolder(major), '../..');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{}');
  output('npm', ['install', '--ignore-scripts', '--no-audit', '--loglevel=error', `npm@${major}`], folder);
}

/** Uncommitted work is part of it, so that the checks can be run before a commit. */
function copyWorkingTree(to: string): void {
  const files = output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((one) => one !== 'node_modules' && existsSync(one))) cpSync(file, join(to, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-qb', 'main'],
    ['add', '.'],
    [...author, 'commit', '-qnm', 'test'],
  ])
    output('git', args, to);
}

/** Packs a clone, because packing builds, and other tests are using this checkout's build. */
function pack(repository: string, root: string): string {
  const clone = join(root, 'clone');
  output('git', ['clone', '-q', repository, clone]);
  symlinkSync(resolve('node_modules'), join(clone, 'node_modules'));
  return join(root, output('npm', ['pack', '--silent', '--pack-destination', root], clone).split('\n').at(-1) ?? '');
}

export default function prepare(project: TestProject): () => void {
  for (const set of Object.keys(TOOL_SETS)) installTools(set as ToolSet);
  for (const major of NPMS) installNpm(major);
  const root = mkdtempSync(join(tmpdir(), 'tersel-release-'));
  const repository = join(root, 'repository');
  mkdirSync(repository);
  copyWorkingTree(repository);
  const npmEnv = Object.fromEntries([
    ['npm_config_userconfig', output('npm', ['config', 'get', 'userconfig'])],
    ...NETWORK_VARIABLES.map((name) => [name, process.env[name]]),
  ]);
  const downloads = join(output('npm', ['config', 'get', 'cache']), '_cacache');
  mkdirSync(downloads, { recursive: true });
  project.provide('release', { repository, downloads, tarball: pack(repository, root), npmEnv });
  return () => rmSync(root, { recursive: true, force: true });
}
