import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Client, Probe, Problem, Target } from '../../../clients/types.ts';
import { readErrors } from '../../../hooks/platform/error-log.ts';
import { errorText, readBytes } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { realLocation } from '../../../hooks/platform/repository.ts';
import { ownCommand } from '../../cli/own-command.ts';
import { type ClientVersion, describeTooOld, describeUntested } from '../program/client-version.ts';
import { asAllowed, missingOptIn, policyNotice } from '../record/gaps.ts';
import { hashBytes, type Installation, type InstallRecord } from '../record/record.ts';
import { describeTime, findSilence, type Silence } from './silence.ts';

/** What `doctor` says of the client itself, as against the files that tersel wrote for it. */

/** Runs a registered hook command on its sample, and returns what is wrong. All that it stores goes to a scratch folder. */
export function runProbe(
  machine: Machine,
  { argv: [program = '', ...args], input, expect }: Probe,
): string | undefined {
  const scratch = mkdtempSync(join(tmpdir(), 'tersel-doctor-'));
  try {
    const own = Object.entries(machine.env).filter(([name]) => !name.startsWith('TERSEL_'));
    const folders = { XDG_STATE_HOME: scratch, XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
    const env = { ...Object.fromEntries(own), ...folders };
    const stdin = JSON.stringify({ cwd: scratch, ...input }).replaceAll('{scratch}', () =>
      JSON.stringify(scratch).slice(1, -1),
    );
    const run = spawnSync(program, args, { input: stdin, env, cwd: scratch, encoding: 'utf8', timeout: 20_000 });
    if (run.status === null) return `it does not run (${run.error?.message ?? run.signal})`;
    if (run.status !== 0)
      return `it exits with ${run.status}: ${/^.*(?:Error|tersel|not found).*$/m.exec(run.stderr)?.[0] ?? run.stderr.trim()}`;
    if (run.stdout.includes(expect)) return undefined;
    return `it gave a wrong answer to a sample: ${readErrors({ ...machine, env }).at(-1)?.message ?? (run.stdout.slice(0, 200).trim() || 'nothing')}`;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

interface Examined {
  client: Client;
  target: Target;
  installation: Installation;
  version?: ClientVersion;
}

export function editedFile({ entries }: Installation): string | undefined {
  return entries.find((entry) => {
    const bytes = entry.kind === 'file' && !entry.path.endsWith('.md') && readBytes(entry.path);
    return bytes && !entry.hashes.includes(hashBytes(bytes));
  })?.path;
}

function likelyCause({ client, target, installation, version }: Examined, { lastHeard }: Silence): [string, string] {
  const { name, detect, silentWhen } = client;
  const tersel = ownCommand(target.machine);
  const edited = editedFile(installation);
  if (edited) return [`${edited} was changed, and no longer loads.`, `${tersel} update --only ${client.id} --force`];
  if (version?.standing === 'untested') {
    const fix = `${tersel} update  # from the newest tersel, or go back to a tested version of ${name}`;
    return [describeUntested(client, version), fix];
  }
  const usual = lastHeard
    ? `${name} has been upgraded or its settings have changed, so that it no longer loads tersel.`
    : `${name} has not been restarted since the install, or does not load tersel.`;
  const fix = `${detect.commands?.[0]}  # restart it, send a prompt in a new conversation, and check again`;
  return [silentWhen ? `${usual} It also stays silent ${silentWhen}.` : usual, fix];
}

export function checkSilence(record: InstallRecord, examined: Examined): Problem[] {
  const { client, target, installation } = examined;
  // A policy that switches tersel off is reported by its name.
  if (!asAllowed(client, target).dialect) return [];
  try {
    const silence = findSilence(target.machine, record, installation, client);
    if (!silence) return [];
    const [cause, fix] = likelyCause(examined, silence);
    const missed = `${client.name} had a conversation on ${describeTime(silence.began)} that tersel never heard of.`;
    const before = silence.lastHeard ? ` The last that it heard of began on ${describeTime(silence.lastHeard)}.` : '';
    return [{ level: 'fail', message: `${missed}${before} Likely cause: ${cause}`, fix }];
  } catch (error) {
    const message = `could not check that tersel hears of its conversations: ${errorText(error)}`;
    return [{ level: 'warn', message, fix: `${ownCommand(target.machine)} doctor ${client.id}  # once that is fixed` }];
  }
}

export function checkVersion({ client, target, version }: Examined): Problem[] {
  const { id, name, dialect, detect } = client;
  const tersel = ownCommand(target.machine);
  const tooOld = describeTooOld(client, version);
  if (tooOld) {
    const fix = `${tersel} --project --only ${id} && ${tersel} uninstall ${id}  # or upgrade ${name}`;
    return [{ level: 'fail', message: tooOld, fix }];
  }
  if (version?.standing !== 'untested') return [];
  const fix = dialect
    ? `${tersel} doctor ${id}  # after a conversation, to see that tersel heard of it`
    : `${detect.commands?.[0]}  # ask the model whether it has the tersel rules`;
  return [{ level: 'warn', message: describeUntested(client, version), fix }];
}

/** A variable of the client's can send it to a folder that has nothing of tersel. */
export function checkFolder({ installations }: InstallRecord, { client, target, installation }: Examined): Problem[] {
  const { machine } = target;
  const inUse = client.home?.(machine);
  if (!inUse || installation.project || inUse === client.home?.({ ...machine, env: {} })) return [];
  const own = installations.filter((one) => one.client === client.id);
  if (own.some(({ root }) => realLocation(root) === realLocation(inUse))) return [];
  const message = `with this shell's variables ${client.name} uses ${inUse}, where tersel is not installed`;
  return [{ level: 'warn', message, fix: `${ownCommand(machine)} install ${client.id}` }];
}

export function checkOptIn({ client, target }: Examined): Problem[] {
  const optIn = missingOptIn(client, target);
  if (!optIn) return [];
  const fix = `${ownCommand(target.machine)} update --${optIn.option}  # ${optIn.trade}`;
  return [{ level: 'warn', message: optIn.without, fix }];
}

export function checkPolicy({ client, target, installation }: Examined): Problem[] {
  const message = installation.project ? undefined : policyNotice(client, target);
  if (!message) return [];
  const fix = `${ownCommand(target.machine)} doctor ${client.id}  # if your administrator changes that policy`;
  return [{ level: asAllowed(client, target).dialect ? 'warn' : 'fail', message, fix }];
}
