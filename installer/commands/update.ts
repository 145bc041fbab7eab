import type { Invocation, Subcommand } from '../command.ts';
import { programJob, refreshJob, withSharedRules } from '../goals.ts';
import { reportJobs } from '../report.ts';
import { runJobs } from '../run-jobs.ts';
import { assertOptionsApply, CHANGE_FLAGS, OPTION_FLAGS, readSelection, selectInstalled } from '../selection.ts';
import { nextSteps } from './install.ts';

function run(invocation: Invocation): number {
  const { machine, has } = invocation;
  const selection = readSelection(invocation);
  const results = runJobs(machine, { dryRun: has('dry-run'), force: has('force') }, (record) => {
    const jobs = selectInstalled(record, selection).map((one) => refreshJob(one, machine, selection));
    assertOptionsApply(
      invocation,
      jobs.map(({ client }) => client),
    );
    return jobs.length > 0 ? [programJob(machine), ...withSharedRules(jobs, machine, record)] : [];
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
  flags: { ...CHANGE_FLAGS, ...OPTION_FLAGS },
  example: 'npx tersel@latest update',
  run,
};
