import { CLIENTS } from '../../clients/registry.ts';
import { pathFolders } from '../../hooks/platform/launch.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { installedCommand } from '../cli/own-command.ts';
import { columns, withTilde } from '../cli/terminal.ts';
import { installJobs, programJob, refreshJob, withSharedRules } from '../install/jobs/goals.ts';
import { withMoves } from '../install/jobs/moves.ts';
import { offerOptIns, rememberRefusals } from '../install/jobs/offer.ts';
import { prepareClients } from '../install/jobs/prepare.ts';
import { type Job, type JobResult, runJobs } from '../install/jobs/run-jobs.ts';
import { samePlace } from '../install/plan/plan.ts';
import { targetOf } from '../install/plan/targets.ts';
import { detect, placesLookedAt } from '../install/program/detect.ts';
import { launcherFolder, PROGRAM_ID } from '../install/program/program.ts';
import { PROJECT_FLAGS, writeProjectRules } from '../install/project/run.ts';
import { loadRecord } from '../install/recognise/load.ts';
import { readDeclined, writeDeclined } from '../install/record/declined.ts';
import type { InstallRecord } from '../install/record/record.ts';
import {
  assertOptionsApply,
  CHANGE_FLAGS,
  CLIENT_OPERANDS,
  OPTION_FLAGS,
  readSelection,
  selectInstalled,
} from '../install/record/selection.ts';
import { withOutlook } from '../install/report/outlook.ts';
import { reportJobs } from '../install/report/report.ts';

function chooseJobs(invocation: Invocation, record: InstallRecord): Job[] {
  const { machine } = invocation;
  const selection = readSelection(invocation);
  const { only, configDir } = selection;
  const chosen = only.length > 0 ? only : CLIENTS.filter((client) => configDir(client.id) ?? detect(client, machine));
  const declined = only.length > 0 ? [] : readDeclined(machine).filter((id) => !configDir(id));
  const jobs = chosen.flatMap((client) => {
    const wanted = installJobs(client, machine, selection, record);
    if (!declined.includes(client.id)) return wanted;
    const skip = `you uninstalled it. To have it again, run: ${invocation.program} --only ${client.id}`;
    return wanted.slice(0, 1).map((job) => ({ ...job, skip }));
  });
  // A plain run also upgrades what earlier runs installed elsewhere, or through --only.
  const earlier =
    only.length > 0 ? [] : selectInstalled(record, selection).filter((one) => !jobs.some((job) => samePlace(job, one)));
  const refreshed = earlier.map((one) => refreshJob(one, machine, selection));
  const all = withMoves([...jobs, ...refreshed], machine, selection, record);
  const wanted = all.filter(({ client }) => !declined.includes(client));
  assertOptionsApply(invocation, wanted);
  return all.some(({ skip }) => !skip) ? [programJob(machine), ...withSharedRules(all, machine, record)] : all;
}

function nothingFound({ machine, program }: Invocation): string[] {
  return [
    'No client was found, so nothing was installed. Looked for:',
    ...columns(
      CLIENTS.map((client) => [client.id, placesLookedAt(client, machine).join(', ') || 'only by --only']),
      '  ',
    ),
    '',
    `To install for one anyway, name it: ${program} --only ${CLIENTS[0]?.id}`,
  ];
}

export function nextSteps({ machine, has }: Invocation, results: JobResult[]): string[] {
  const changed = new Set(
    results.filter(({ status }) => ['installed', 'updated', 'downgraded'].includes(status)).map(({ client }) => client),
  );
  if (changed.size === 0 || has('dry-run')) return [];
  const steps = CLIENTS.filter(({ id }) => changed.has(id)).map(({ id, name, next }) => {
    const installation = results.find((one) => one.client === id && one.installation)?.installation;
    const step = typeof next === 'function' ? installation && next(targetOf(machine, installation)) : next;
    return step ?? `Start a new conversation in ${name}.`;
  });
  const folder = launcherFolder(machine);
  if (changed.has(PROGRAM_ID) && !pathFolders(machine).includes(folder)) {
    steps.push(`Add ${withTilde(folder, machine.home)} to your PATH, to have the tersel command.`);
  }
  if (results.some(({ status }) => status === 'downgraded'))
    steps.push('This is an older version than you had. To go back, install the newer one again.');
  const tersel = installedCommand(machine);
  steps.push(`"${tersel} stats" shows what was saved, and "${tersel} uninstall" undoes the install.`);
  return ['Next:', ...steps.map((step) => `  ${step}`)];
}

async function run(typed: Invocation): Promise<number> {
  const { machine, has } = typed;
  if (has('project')) return writeProjectRules(typed);
  if (has('check')) throw new UsageError('--check goes with --project. To check an install, run: tersel doctor');
  const invocation = await offerOptIns(typed, () =>
    chooseJobs(typed, loadRecord(machine, has('force'), readSelection(typed)).record),
  );
  const done = runJobs({ machine, has, selection: readSelection(invocation) }, (record) =>
    chooseJobs(invocation, record),
  );
  if (done.some(({ installation }) => installation)) rememberRefusals(invocation);
  const results = await withOutlook(invocation, done);
  prepareClients(invocation, results);
  const declined = readDeclined(machine);
  const back = results.filter(({ status }) => status !== 'skipped' && status !== 'failed').map(({ client }) => client);
  const stillDeclined = declined.filter((id) => !back.includes(id));
  if (!has('dry-run') && stillDeclined.length < declined.length) writeDeclined(machine, stillDeclined);
  return reportJobs(
    invocation,
    results,
    results.length > 0 ? nextSteps(invocation, results) : nothingFound(invocation),
  );
}

export const install: Subcommand = {
  name: 'install',
  aliases: ['init', 'setup'],
  about: 'Find the clients on this machine, and install or upgrade',
  ...CLIENT_OPERANDS,
  flags: { ...CHANGE_FLAGS, ...PROJECT_FLAGS, ...OPTION_FLAGS },
  example: `tersel --only ${CLIENTS[0]?.id} --dry-run`,
  run,
};
