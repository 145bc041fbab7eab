import { spawnSync } from 'node:child_process';
import { readText } from '../../../hooks/platform/encoding.ts';
import { errorCode, parseRecord, writePrivate } from '../../../hooks/platform/files.ts';
import { planLaunch } from '../../../hooks/platform/launch.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { loadSettings } from '../../../hooks/settings/load.ts';
import { VERSION } from './program.ts';

interface LastCheck {
  version: 1;
  time: number;
  /** Absent when npm gave no answer. */
  latest?: string;
}

const KEEP_MS = 3 * DAY_MS;
const ASKED_MS = 30_000;
/** The notice gets little time, since the user did not ask for it. */
const UNASKED_MS = 4000;
const QUESTION = ['view', 'tersel@latest', 'version', '--no-json', '--fetch-retries=0', '--no-update-notifier'];
const SEMVER = /^(\d+)\.(\d+)\.(\d+)(-[\w.-]+)?(?:\+[\w.-]+)?$/;

/** Major, minor and patch, and then 1 for a release or 0 for a prerelease of it. */
function rank(version: string): number[] {
  const [, major, minor, patch, prerelease] = SEMVER.exec(version) ?? [];
  return [major, minor, patch, !prerelease].map(Number);
}

export function isNewer(version: string, than: string, places = 4): boolean {
  const old = rank(than);
  const steps = rank(version).map((number, at) => number - (old[at] ?? 0));
  return (steps.slice(0, places).find((step) => step !== 0) ?? 0) > 0;
}

export function offer(latest: string): string {
  return `tersel ${latest} is available, and this is ${VERSION}. Run: npx tersel@latest update`;
}

/** Goes through the npm command, which knows the user's registry, proxy and certificates. */
export function askNpm(machine: Machine, timeout = ASKED_MS): string {
  // npm runs in the home folder, so that a cloned repository's .npmrc has no say.
  const { program, args, options } = planLaunch({ ...machine, cwd: machine.home }, ['npm', ...QUESTION]);
  const run = spawnSync(program, args, { ...options, timeout, killSignal: 'SIGKILL', encoding: 'utf8' });
  if (errorCode(run.error) === 'ENOENT') throw new Error('npm was not found. It comes with Node.js: install that.');
  const latest = run.stdout?.trim() ?? '';
  if (run.status === 0 && SEMVER.test(latest)) return latest;
  const code = errorCode(run.error) ?? /\bcode (\w+)/.exec(run.stderr)?.[1];
  if (code === 'E404')
    throw new Error('your npm registry has no package named tersel. Update from the source that you installed from.');
  throw new Error(`npm did not name a version${code ? ` (${code})` : ''}. To see why, run: npm view tersel version`);
}

function cachedLatest(machine: Machine): string | undefined {
  const path = ownPath(machine, 'state', 'update-check.json');
  const last = parseRecord<LastCheck>(readText(path));
  if (last?.version === 1 && Math.abs(Date.now() - last.time) < KEEP_MS) return last.latest;
  const save = (latest?: string): void =>
    writePrivate(path, JSON.stringify({ version: 1, time: Date.now(), latest } satisfies LastCheck));
  // The attempt is noted first, so that a machine without a network does not wait at every command.
  save();
  const latest = askNpm(machine, UNASKED_MS);
  save(latest);
  return latest;
}

/** A line about a new major version, for a user who has turned that on. */
export function updateNotice(machine: Machine): string | undefined {
  try {
    const latest = loadSettings(machine).updateCheck ? cachedLatest(machine) : undefined;
    return latest && isNewer(latest, VERSION, 1) ? offer(latest) : undefined;
  } catch {
    // The command has done its work. "update --check" and "doctor" are there to show what is wrong.
    return undefined;
  }
}
