import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CLIENTS } from '../../../clients/registry.ts';
import type { Client, TestedRange } from '../../../clients/types.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { parseRecord } from '../../../hooks/platform/files.ts';
import { planLaunch } from '../../../hooks/platform/launch.ts';
import { findUp, type Machine } from '../../../hooks/platform/machine.ts';
import { findProgram } from './detect.ts';
import { isNewer } from './newer-version.ts';

/** A client's version on this machine, set against those that it was tested on. */
export interface ClientVersion {
  version: string;
  /** With `patched`, it is only a later patch of a tested release. Some clients have one every day. */
  standing: 'tested' | 'patched' | 'untested' | 'no-range';
  /** The tested ranges, in words. */
  tested: string;
}

const VERSION_NUMBER = /\d+\.\d+\.\d+(?:-[\w.]*\w)?/;
const VERSION_LINE = /\d\.\d+\.\d.*\r?\n/;
const MAX_OUTPUT_CHARS = 4000;

/** All that a client gets of the user's environment, so that no variable leads it back to the real home. */
const PASSED_ON = /^(?:PATH|PATHEXT|SYSTEMROOT|COMSPEC|LANG)$/i;
const SCRATCH_VARIABLES = ['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TMPDIR', 'TEMP', 'TMP'];

/** Starting a client can take seconds, and one unpacks 235 MB first. So where npm installed it, its manifest is read. */
function readManifestVersion(program: string, ranges: TestedRange[]): string | undefined {
  const around = findUp(dirname(realpathSync(program)), 'package.json');
  // On Windows npm writes a batch file beside its `node_modules`, where elsewhere it makes a link into the package.
  const beside = /\.cmd$/i.test(program)
    ? ranges.map((one) => join(dirname(program), 'node_modules', one.package))
    : [];
  return [...(around ? [around] : []), ...beside]
    .map((folder) => parseRecord<{ name?: string; version?: string }>(readText(join(folder, 'package.json'))))
    .find((manifest) => ranges.some((range) => range.package === manifest?.name))?.version;
}

function endGroup(leader: number, { platform }: Machine): void {
  try {
    process.kill(platform === 'win32' ? leader : -leader, 'SIGKILL');
  } catch {
    // Every process of the group has ended already.
  }
}

function removeScratch(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  } catch {
    // Windows keeps a folder in which a process still runs, and that must not cost the answer.
  }
}

/** How to run `--version` in a scratch home, which the caller removes. */
function versionCall(machine: Machine, program: string) {
  const scratch = mkdtempSync(join(tmpdir(), 'tersel-version-'));
  const env = Object.fromEntries([
    ...Object.entries(machine.env).filter(([name]) => PASSED_ON.test(name)),
    ...SCRATCH_VARIABLES.map((name) => [name, scratch]),
  ]);
  const launch = planLaunch({ ...machine, env, cwd: scratch }, [program, '--version']);
  const options = { ...launch.options, detached: machine.platform !== 'win32', windowsHide: true };
  return { command: launch.program, args: launch.args, options, cleanUp: () => removeScratch(scratch) };
}

/** Ends whatever the question started. */
async function askVersion(machine: Machine, program: string, timeout: number): Promise<string> {
  const { command, args, options, cleanUp } = versionCall(machine, program);
  let output = '';
  try {
    const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
    await new Promise<void>((done) => {
      setTimeout(done, timeout).unref();
      child.on('error', done).on('close', done);
      child.stdout.on('data', (chunk) => {
        output += chunk;
        // Without a process group only the batch file could be ended, so on Windows the client ends by itself.
        if (output.length > MAX_OUTPUT_CHARS || (options.detached && VERSION_LINE.test(output))) done();
      });
    });
    if (child.pid) endGroup(child.pid, machine);
    child.stdout.destroy();
    child.unref();
    return output;
  } finally {
    cleanUp();
  }
}

const PLAN_TIMEOUT_MS = 3000;
/** By program, since a run lists a client's artifacts several times. */
const answers = new Map<string, string>();

function askVersionSync(machine: Machine, program: string): string {
  if (!answers.has(program)) {
    const { command, args, options, cleanUp } = versionCall(machine, program);
    const { pid, stdout } = spawnSync(command, args, { ...options, timeout: PLAN_TIMEOUT_MS, killSignal: 'SIGKILL' });
    if (pid && options.detached) endGroup(pid, machine);
    answers.set(program, String(stdout));
    cleanUp();
  }
  return answers.get(program) ?? '';
}

/** For a plan, which cannot await. Undefined if the client is not on the PATH, or does not say. */
export function isClientAtLeast(id: string, machine: Machine, least: string): boolean | undefined {
  const client = CLIENTS.find((one) => one.id === id);
  const program = client && findProgram(client, machine);
  if (!program) return undefined;
  try {
    const text = readManifestVersion(program, client.versions ?? []) ?? askVersionSync(machine, program);
    const version = VERSION_NUMBER.exec(text)?.[0];
    return version === undefined ? undefined : !isNewer(least, version);
  } catch {
    return undefined;
  }
}

export function compareVersion(version: string, ranges: TestedRange[]): ClientVersion {
  const tested = ranges.map(({ from, to }) => (from === to ? to : `${from} to ${to}`)).join(' and ');
  const reached = ranges.filter(({ from }) => !isNewer(from, version));
  if (reached.some(({ to }) => !isNewer(version, to))) return { version, tested, standing: 'tested' };
  const isPatch = reached.some(({ to }) => !isNewer(version, to, 2));
  return { version, tested, standing: isPatch ? 'patched' : 'untested' };
}

/** Undefined for a client whose version does not matter, or that is not on the PATH or gives no answer within `timeout` ms. */
export async function findVersion(
  client: Client,
  machine: Machine,
  timeout: number,
): Promise<ClientVersion | undefined> {
  const { versions, homeRulesSince } = client;
  const program = findProgram(client, machine);
  if (!(versions || homeRulesSince) || !program) return undefined;
  try {
    const text = readManifestVersion(program, versions ?? []) ?? (await askVersion(machine, program, timeout));
    const version = VERSION_NUMBER.exec(text)?.[0];
    if (!version) return undefined;
    return versions ? compareVersion(version, versions) : { version, tested: '', standing: 'no-range' };
  } catch {
    // The version is only advice, so a client that cannot be read or started must not stop an install.
    return undefined;
  }
}

/** A sentence, if the client is too old to read the rules that an install gives it. */
export function describeTooOld({ name, homeRulesSince }: Client, found: ClientVersion | undefined): string | undefined {
  if (!homeRulesSince || !found || !isNewer(homeRulesSince, found.version)) return undefined;
  return `${name} ${found.version} does not read the rules in your home. That came with ${homeRulesSince}.`;
}

export function describeUntested({ name }: Client, { version, tested }: ClientVersion): string {
  return `${name} ${version} is outside the versions that tersel was tested on (${tested}).`;
}
