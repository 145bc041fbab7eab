import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packPath, SHELVES } from '../../hooks/packs/folder.ts';
import { pathsIn } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { listSpilled } from '../../hooks/storage/folders.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { isInstalledCopy, nodeCommand, ownCommand } from '../cli/own-command.ts';
import { withTilde } from '../cli/terminal.ts';
import { clientOf, removalJob } from '../install/jobs/goals.ts';
import { dataFolders, leavePurgeScript, purge, purgeScriptPath } from '../install/jobs/purge.ts';
import { type JobResult, runJobs } from '../install/jobs/run-jobs.ts';
import { targetOf } from '../install/plan/targets.ts';
import { PROGRAM_ID } from '../install/program/program.ts';
import { removeProjectRules } from '../install/project/run.ts';
import { loadRecord } from '../install/recognise/load.ts';
import { forgetDeclined, readDeclined, writeDeclined } from '../install/record/declined.ts';
import { recordPath } from '../install/record/record.ts';
import {
  CHANGE_FLAGS,
  CLIENT_OPERANDS,
  describeNothingInstalled,
  readSelection,
  selectInstalled,
} from '../install/record/selection.ts';
import { reportJobs } from '../install/report/report.ts';

/** The installed copy may just have removed itself, and then only what installed it is left to run. */
function advice(machine: Machine, args: string): string {
  if (!isInstalledCopy(machine) || existsSync(join(__dirname, 'tersel.js')))
    return `run: ${ownCommand(machine)} ${args}`;
  const script = machine.platform === 'win32' ? 'install.ps1' : 'install.sh';
  return `run this from a clone of tersel: ./${script} ${args}`;
}

/** Purges if that was asked for, and says what became of the user's data. */
function settleData({ machine, has }: Invocation, madeFolders: string[]): string[] {
  const left = dataFolders(machine)
    .map((folder) => withTilde(folder, machine.home))
    .join(', ');
  if (!left) return [];
  const hasOutputs = listSpilled(machine).length > 0;
  if (has('purge')) {
    const deleted = hasOutputs ? `${left} and the saved originals and history files` : left;
    if (has('dry-run')) return [`Would delete ${deleted}.`];
    if (existsSync(recordPath(machine))) return [PURGE_WAITS];
    purge(machine, madeFolders);
    return [`Deleted ${deleted}.`];
  }
  if (has('dry-run')) return [];
  const hasPacks = SHELVES.some((shelf) => pathsIn(dirname(packPath(machine, 'any', shelf)), '.pack').length > 0);
  const saved = [...(hasOutputs ? ['saved outputs'] : []), ...(hasPacks ? ['packs'] : [])].join(' and ');
  return [
    `Your settings and figures stay in ${left}.`,
    ...(saved ? [`So do ${saved}, which hold text from your conversations and no longer expire.`] : []),
    `To delete all of that, run: ${nodeCommand(machine, leavePurgeScript(machine, madeFolders))}`,
  ];
}

const NO_RECORD = 'The install record was lost, so other repositories may still have rule files. In each,';
const PURGE_WAITS = 'Nothing was purged, since that would delete the copies named above. Look at them, and run again.';

/** A client that was uninstalled by name is not brought back by a plain install. */
function rememberChoice(invocation: Invocation, results: JobResult[]): string[] {
  const { machine, has } = invocation;
  if (['dry-run', 'purge', 'config-dir'].some(has)) return [];
  const removed = readSelection(invocation).only.filter(({ id }) =>
    results.some(({ client, status }) => client === id && status !== 'failed'),
  );
  if (removed.length > 0) writeDeclined(machine, [...readDeclined(machine), ...removed.map(({ id }) => id)]);
  return removed.map(
    ({ id, name }) => `A plain install now skips ${name}. To have it again, ${advice(machine, `--only ${id}`)}`,
  );
}

function run(invocation: Invocation): number {
  const { machine, has } = invocation;
  if (has('project')) return removeProjectRules(invocation);
  const selection = readSelection(invocation);
  const { record: before, recovered } = loadRecord(machine, has('force'), selection);
  const chosen = selectInstalled(before, selection);
  const others = before.installations.filter(({ client }) => client !== PROGRAM_ID).length - chosen.length;
  if (has('purge') && others > 0)
    throw new UsageError('--purge deletes data that the other clients still use. Leave out --only.');
  // This comes first, so that the folder which holds the list can go with the last client.
  if (selection.only.length === 0 && !has('dry-run')) forgetDeclined(machine);
  // The script of an earlier uninstall is no data, and is written again if any is left.
  if (!has('dry-run')) rmSync(purgeScriptPath(machine), { force: true });
  const results = runJobs({ machine, has, selection }, (record) => {
    const leaving = selectInstalled(record, selection);
    const staying = record.installations.filter((one) => !leaving.includes(one));
    return [...leaving, ...(staying.every(({ client }) => client === PROGRAM_ID) ? staying : [])].map(removalJob);
  });
  const next = results.length > 0 ? [] : [describeNothingInstalled(selection)];
  if (!has('dry-run')) next.push(...chosen.flatMap((one) => clientOf(one)?.leftover?.(targetOf(machine, one)) ?? []));
  next.push(...rememberChoice(invocation, results));
  if (recovered.some(({ client }) => client === PROGRAM_ID))
    next.push(`${NO_RECORD} ${advice(machine, '--project --uninstall')}`);
  const savedText = results.some(({ changes }) => changes.some(({ kept }) => kept));
  if (has('purge') && savedText) return reportJobs(invocation, results, [...next, PURGE_WAITS]);
  // The record and the backups are what a second try needs.
  if (others === 0 && results.every(({ status }) => status !== 'failed'))
    next.push(...settleData(invocation, before.folders));
  return reportJobs(invocation, results, next);
}

export const uninstall: Subcommand = {
  name: 'uninstall',
  aliases: ['remove'],
  about: 'Remove tersel and restore your files, keeping what you changed since',
  ...CLIENT_OPERANDS,
  flags: {
    ...CHANGE_FLAGS,
    project: { about: 'Remove only the rule files that --project wrote in this repository' },
    purge: { about: 'Also delete the settings, the ledger, packs and saved originals' },
  },
  example: 'tersel uninstall --purge',
  run,
};
