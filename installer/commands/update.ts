import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { programJob, refreshJob, withSharedRules } from '../install/jobs/goals.ts';
import { withMoves } from '../install/jobs/moves.ts';
import { rememberRefusals } from '../install/jobs/offer.ts';
import { prepareClients } from '../install/jobs/prepare.ts';
import { runJobs } from '../install/jobs/run-jobs.ts';
import { askNpm, isNewer, offer } from '../install/program/newer-version.ts';
import { VERSION } from '../install/program/program.ts';
import {
  assertOptionsApply,
  CHANGE_FLAGS,
  CLIENT_OPERANDS,
  describeNothingInstalled,
  OPTION_FLAGS,
  readSelection,
  selectInstalled,
} from '../install/record/selection.ts';
import { withOutlook } from '../install/report/outlook.ts';
import { reportJobs } from '../install/report/report.ts';
import { nextSteps } from './install.ts';

function check({ machine, terminal, operands, has }: Invocation): number {
  if (operands.length > 0) throw new UsageError('--check asks about tersel itself, so it takes no client.');
  const stray = Object.keys({ ...CHANGE_FLAGS, ...OPTION_FLAGS }).find(has);
  if (stray) throw new UsageError(`--${stray} does not go with --check, which changes nothing.`);
  const latest = askNpm(machine);
  const newer = isNewer(latest, VERSION);
  terminal.report({ version: VERSION, latest, newer }, () => [
    newer ? offer(latest) : `tersel ${VERSION} is up to date.`,
  ]);
  return 0;
}

async function run(invocation: Invocation): Promise<number> {
  const { machine, has } = invocation;
  if (has('check')) return check(invocation);
  const selection = readSelection(invocation);
  const results = runJobs({ machine, has, selection }, (record) => {
    const refreshed = selectInstalled(record, selection).map((one) => refreshJob(one, machine, selection));
    const jobs = withMoves(refreshed, machine, selection, record);
    assertOptionsApply(invocation, jobs);
    return jobs.length > 0 ? [programJob(machine), ...withSharedRules(jobs, machine, record)] : [];
  });
  prepareClients(invocation, results);
  if (results.length === 0) {
    const install = [invocation.program, 'install', ...selection.only.map(({ id }) => id)].join(' ');
    return reportJobs(invocation, [], [`${describeNothingInstalled(selection)} Run: ${install}`]);
  }
  rememberRefusals(invocation);
  return reportJobs(invocation, await withOutlook(invocation, results), nextSteps(invocation, results));
}

export const update: Subcommand = {
  name: 'update',
  aliases: ['upgrade'],
  about: 'Bring what is installed up to this version, and add no client',
  ...CLIENT_OPERANDS,
  flags: { ...CHANGE_FLAGS, check: { about: 'Only ask npm whether there is a newer version' }, ...OPTION_FLAGS },
  example: 'tersel update',
  run,
};
