import { spawnSync } from 'node:child_process';
import { findPackNamed, openHistory } from '../../../clients/shared/transcripts/past.ts';
import { listSkippedLines, type Transcript } from '../../../hooks/history/model.ts';
import { type Listed, listPacks } from '../../../hooks/packs/folder.ts';
import { damageReport, type History, loadPack } from '../../../hooks/packs/load.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { loadSettings } from '../../../hooks/settings/load.ts';
import { type Invocation, operand } from '../../cli/command.ts';
import { grouped, warn, withTilde } from '../../cli/terminal.ts';

const A_CONVERSATION = 'a conversation: an id from "tersel search" or "tersel packs", "last" or a file';

/** In a project with no conversation, `pack last` takes another project's. Its pack is then the last one here too. */
export function lastPackElsewhere(machine: Machine): Listed | undefined {
  const byHand = listPacks(machine).filter(({ header }) => header && !header.automatic);
  const [latest] = byHand.sort((a, b) => (b.header?.packed ?? 0) - (a.header?.packed ?? 0));
  const project = withTilde(latest?.header?.project ?? '', machine.home);
  if (latest) warn(`this project has no packs, so this is pack ${latest.id} of ${project}.`);
  return latest;
}

/** For the commands that only read. A pack comes first, and `last` is the last pack where there is one. */
export function openToRead(machine: Machine, name: string): History {
  const file = findPackNamed(machine, name) ?? (name === 'last' ? lastPackElsewhere(machine)?.file : undefined);
  return file ? loadPack(file) : openHistory(machine, name, warn);
}

/** Shows what is intact of the conversation named first. Damage is then reported, and makes the exit status 1. */
export function withHistory(invocation: Invocation, show: (history: History) => void): number {
  const history = openToRead(invocation.machine, operand(invocation, 0, A_CONVERSATION));
  show(history);
  const damage = damageReport(history);
  if (damage) warn(damage);
  return damage ? 1 : 0;
}

/** Says nothing about work that is over within a second, and then a line a second at most. */
export function showProgress(): (records: number) => void {
  let last = Date.now();
  return (records) => {
    if (Date.now() - last < 1000) return;
    last = Date.now();
    warn(`packing, ${grouped(records)} records so far`);
  };
}

const TIMEOUT_MS = 60_000;

/** True if the user's judge command answers no. It is false if none is set, or if it fails or answers anything else. */
export function isVetoed(machine: Machine, action: 'merge' | 'trim', maps: () => string[]): boolean {
  const command = loadSettings(machine)['history.judge'];
  if (!command) return false;
  const input = JSON.stringify({ version: 1, action, maps: maps() });
  const { cwd, env } = machine;
  const run = spawnSync(command, { shell: true, input, cwd, env, encoding: 'utf8', timeout: TIMEOUT_MS });
  const answer = run.status === 0 ? /^\W*(yes|no)\b/i.exec(run.stdout)?.[1]?.toLowerCase() : undefined;
  const fault = run.status === 0 ? 'said neither yes nor no' : `failed (${run.signal ?? `exit ${run.status}`})`;
  if (!answer) warn(`the judge ${fault}, so the ${action} goes ahead. Check "history.judge" in your settings.`);
  return answer === 'no';
}

export function warnOfSkippedLines(name: string, transcript: Transcript): void {
  const lines = listSkippedLines(transcript);
  if (lines) warn(`${name}: left out line ${lines}, not a whole JSON object. Fix it and try again to include it.`);
}
