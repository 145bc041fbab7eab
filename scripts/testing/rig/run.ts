import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { readText } from '../../../hooks/platform/encoding.ts';
import pinned from './pinned.json';
import weekly from './pinned-weekly.json';
import {
  MCP_SERVER,
  NEWER_NODE,
  NEWER_NODE_FOLDER,
  PINNED_FOLDER,
  POWERSHELL_FOLDER,
  TARBALL,
  WINDOWS_NODE_FOLDER,
} from './places.ts';

type Pins = Record<string, string>;

interface Manifest {
  dependencies: Pins;
  optionalDependencies?: Pins;
}

/** `--weekly` runs the `*.weekly.test.ts` files on their own clients, and `--latest` takes each client's newest version. */
const OWN_FLAGS = ['--weekly', '--latest'];

/** Only these need their install script, which puts the platform's program in place. */
const PLACE_THEIR_PROGRAM = ['@anthropic-ai/claude-code', '@opencode/cli', 'opencode-ai'];

function newest(pins: Pins = {}): Pins {
  const entries = Object.entries(pins).map(([name, pin]) => {
    const version = execFileSync('npm', ['view', `${name}@latest`, 'version', '--no-json'], {
      encoding: 'utf8',
    }).trim();
    console.log(`${name} ${version}${version === pin ? '' : ` (pinned: ${pin})`}`);
    return [name, version];
  });
  return Object.fromEntries(entries);
}

function withNewest(manifest: Manifest): Manifest {
  const { dependencies, optionalDependencies } = manifest;
  return { ...manifest, dependencies: newest(dependencies), optionalDependencies: newest(optionalDependencies) };
}

function installClients(folder: string, manifest: Manifest): void {
  const wanted = JSON.stringify(manifest);
  const stamp = join(folder, 'installed');
  if (readText(stamp) === wanted) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), wanted);
  const options = { cwd: folder, stdio: 'inherit' } as const;
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], options);
  execFileSync('npm', ['rebuild', '--loglevel=error', ...PLACE_THEIR_PROGRAM], options);
  writeFileSync(stamp, wanted);
}

function installFromCondaForge(spec: string, folder: string, need: string, flags: string[] = []): void {
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', ...flags, spec];
  const { error, status } = spawnSync('micromamba', args, { stdio: 'inherit' });
  if (status === 0) return;
  const cause = error ? 'micromamba is not on the PATH' : `micromamba exited with ${status}`;
  throw new Error(`${need} It could not be fetched: ${cause}. Install micromamba, and run this again.`);
}

function installPrograms(): void {
  if (!existsSync(NEWER_NODE))
    installFromCondaForge('nodejs=24', NEWER_NODE_FOLDER, `Some clients need a newer Node than ${process.version}.`);
  if (!existsSync(join(POWERSHELL_FOLDER, 'bin', 'pwsh')))
    installFromCondaForge('powershell=7.6', POWERSHELL_FOLDER, "Claude Code's PowerShell tool needs PowerShell.");
}

function installWindows(): void {
  if (!existsSync(join(WINDOWS_NODE_FOLDER, 'node.exe')))
    installFromCondaForge('nodejs=22', WINDOWS_NODE_FOLDER, 'Wine needs Node for Windows.', [
      '--platform=win-64',
      '--no-deps',
    ]);
  if (existsSync('/usr/bin/wine')) return;
  console.log('The Windows tests need Wine, which is now installed with apt-get.');
  const sudo = process.getuid?.() === 0 ? '' : 'sudo';
  const aptGet = `${sudo} env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  execSync(`${aptGet} update && ${aptGet} install -y --no-install-recommends wine wine64`, { stdio: 'inherit' });
}

function pack(): void {
  mkdirSync('.cache', { recursive: true });
  const name = execFileSync('npm', ['pack', '--silent', '--pack-destination', '.cache'], { encoding: 'utf8' });
  renameSync(join('.cache', name.trim().split('\n').at(-1) ?? ''), TARBALL);
}

/** A prefix that gives a command a network of its own, with loopback only, where the system allows that. */
function sealedPrefix(): string[] {
  const inside = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];
  const flags = ['-n', '-rn'].find((one) => spawnSync('unshare', [one, ...inside, 'true']).status === 0);
  if (flags) return ['unshare', flags, ...inside];
  console.warn('No network namespace is available (it needs Linux, unshare and ip), so the clients are not cut off.');
  return [];
}

const given = process.argv.slice(2);
const isWeekly = given.includes('--weekly');
const pins = isWeekly ? weekly : pinned;
const subfolder = OWN_FLAGS.filter((flag) => given.includes(flag))
  .map((flag) => flag.slice(2))
  .join('-');

installClients(join(PINNED_FOLDER, subfolder), given.includes('--latest') ? withNewest(pins) : pins);
installPrograms();
if (isWeekly) installWindows();
pack();
buildSync({ entryPoints: ['scripts/testing/rig/mcp-server.ts'], outfile: MCP_SERVER, bundle: true, platform: 'node' });
const project = process.env.RIG_PROJECT ?? (isWeekly ? 'weekly' : 'clients');
const vitest = [process.execPath, resolve('node_modules/vitest/vitest.mjs'), 'run', '--project', project];
const [program = '', ...args] = [...sealedPrefix(), ...vitest, ...given.filter((arg) => !OWN_FLAGS.includes(arg))];
const env = { ...process.env, RIG_SUBFOLDER: subfolder };
process.exitCode = spawnSync(program, args, { stdio: 'inherit', env }).status ?? 1;
