import type { Invocation, Subcommand } from '../command.ts';
import { CHANGE_FLAGS, programJob, readSelection, refreshJob, selectInstalled } from '../goals.ts';
import { reportJobs } from '../report.ts';
import { runJobs } from '../run-jobs.ts';
import { nextSteps } from './install.ts';

function run(invocation: Invocation): number {
  const { machine, has } = invocation;
  const selection = readSelection(invocation);
  const results = runJobs(machine, { dryRun: has('dry-run'), force: has('force') }, (record) => {
    const jobs = selectInstalled(record, selection).map((one) => refreshJob(one, machine));
    return jobs.length > 0 ? [programJob(machine), ...jobs] : [];
  });
  return reportJobs(
    invocation,
    results,
    results.length > 0 ? nextSteps(invocation, results) : ['Nothing is installed. Run "tersel" to install.'],
  );
}

export const update: Subcommand = {
  name: 'update',
  about: 'Bring what is installed up to this version, and add no client',
  flags: CHANGE_FLAGS,
  example: 'npx tersel@latest update',
  run,
};
