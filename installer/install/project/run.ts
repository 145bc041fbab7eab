import { relative } from 'node:path';
import { CLIENTS, GENERIC_CLIENT } from '../../../clients/registry.ts';
import type { Client, Target } from '../../../clients/types.ts';
import { teamRules } from '../../../hooks/levers/rules/style.ts';
import { repositoryRoot } from '../../../hooks/platform/machine.ts';
import { leavesRepository, realLocation } from '../../../hooks/platform/repository.ts';
import type { Flag, Invocation } from '../../cli/command.ts';
import { explain, UsageError } from '../../cli/errors.ts';
import type { JobResult } from '../jobs/run-jobs.ts';
import { writeChange } from '../plan/apply.ts';
import { projectFile, rulePaths, targetOf } from '../plan/targets.ts';
import type { Change } from '../plan/types.ts';
import { detect } from '../program/detect.ts';
import { PROGRAM_ID } from '../program/program.ts';
import { foldersBelow, removeDraftsBeside, removeEmptyFolders } from '../record/folders.ts';
import { OPTION_FLAGS, readSelection } from '../record/selection.ts';
import { describeJob, reportJobs } from '../report/report.ts';
import { planRemoval, planWrite, presentClients } from './plan.ts';

/** Several clients read one file of a repository, so a team's install is reported by file. */

interface RuleFile {
  path: string;
  readers: Client[];
}

/** The file from which each client gets the rules here, or would get them. It is the same on every machine. */
function readersByFile(target: Target): RuleFile[] {
  const files = new Map<string, RuleFile>();
  for (const client of CLIENTS) {
    for (const path of rulePaths(() => [projectFile(client, target)])) {
      const file = files.get(realLocation(path)) ?? { path, readers: [] };
      file.readers.push(client);
      files.set(realLocation(path), file);
    }
  }
  return [...files.values()];
}

function summariseByFile(
  invocation: Invocation,
  results: JobResult[],
  files: RuleFile[],
): { lines: string[]; data: object } {
  const resultsFor = ({ readers }: RuleFile): JobResult[] =>
    results.filter(({ client, status }) => status !== 'skipped' && readers.some(({ id }) => id === client));
  const rows = files.flatMap((file) => {
    const own = resultsFor(file);
    const main =
      own.find(({ status }) => status === 'failed') ?? own.find(({ status }) => status !== 'unchanged') ?? own[0];
    return main ? [{ ...file, result: { ...main, changes: own.flatMap(({ changes }) => changes) } }] : [];
  });
  const covered = files.flatMap(resultsFor);
  const lines = [
    ...rows.flatMap(({ path, readers, result }) => [
      ...describeJob(result, invocation, { title: relative(result.root, path) }),
      `  read by ${readers.map(({ name }) => name).join(', ')}`,
    ]),
    ...results.filter((result) => !covered.includes(result)).flatMap((result) => describeJob(result, invocation)),
  ];
  const data = rows.map(({ path, readers, result }) => ({
    path,
    status: result.status,
    clients: readers.map(({ id }) => id),
  }));
  return { lines, data: { files: data } };
}

export const PROJECT_FLAGS: Record<string, Flag> = {
  project: { about: 'Write only rule files in this repository, to commit for a team' },
  check: { about: 'With --project: change nothing, and fail if those files are stale' },
};

function repository({ machine, has }: Invocation, planned?: string[]): Target {
  const stray = ['config-dir', 'purge', ...Object.keys(OPTION_FLAGS)].find(has);
  if (stray)
    throw new UsageError(`--${stray} does not go with --project, which touches nothing outside the repository.`);
  const root = repositoryRoot(machine.cwd);
  if (!root) throw new Error(`--project needs a git repository, and ${machine.cwd} is not in one. Run it inside one.`);
  return { ...targetOf(machine, { client: PROGRAM_ID, root }, planned), rules: teamRules(machine) };
}

function describeFault({ path, before, after }: Change): string {
  if (!before) return `${path} is missing`;
  return after ? `${path} is stale` : `${path} is a second copy`;
}

function apply(root: string, changes: Change[]): void {
  removeDraftsBeside(changes.map(({ path }) => path));
  for (const change of changes) writeChange(change);
  removeEmptyFolders(changes.flatMap(({ path, after }) => (after ? [] : foldersBelow(root, path))));
}

/** Plans and applies for each client. A file that several of them read is changed, and reported, once. */
function runEach(
  invocation: Invocation,
  root: string,
  clients: Client[],
  plan: (client: Client) => Change[],
): JobResult[] {
  const done = new Set<string>();
  const { has, program } = invocation;
  const named = readSelection(invocation).only.map(({ id }) => `--only ${id}`);
  const repair = [program, '--project', ...named].join(' ');
  return clients.map((client): JobResult => {
    const blank = { client: client.id, root, changes: [], notes: [] };
    try {
      const changes = plan(client).filter(({ path }) => !done.has(realLocation(path)));
      for (const { path } of changes) done.add(realLocation(path));
      if (changes.length === 0) return { ...blank, status: 'unchanged' };
      if (has('check'))
        return { ...blank, status: 'failed', reason: `${changes.map(describeFault).join(', ')}. Run: ${repair}` };
      if (!has('dry-run')) apply(root, changes);
      return { ...blank, changes, status: changes.some(({ before }) => before) ? 'updated' : 'installed' };
    } catch (error) {
      return { ...blank, status: 'failed', reason: explain(error) };
    }
  });
}

/** The first list with a client in it: those named, those that the repository has files for, those on this machine. */
function chooseClients(invocation: Invocation, target: Target, detected: Client[]): Client[] {
  const chosen = [readSelection(invocation).only, presentClients(target)].find((clients) => clients.length > 0);
  if (chosen) return chosen;
  if (invocation.has('check'))
    throw new Error(`${target.root} has no tersel rule file. Run: ${invocation.program} --project`);
  return detected.length > 0 ? detected : [GENERIC_CLIENT];
}

/** Clients that were only found on this machine, and have no safe place here. `--check` in CI cannot know of them. */
function skipUnserved(clients: Client[], target: Target, force: boolean): JobResult[] {
  return clients.flatMap((client): JobResult[] => {
    try {
      planWrite(client, target, force);
      return [];
    } catch (error) {
      return [
        { client: client.id, root: target.root, changes: [], notes: [], status: 'skipped', reason: explain(error) },
      ];
    }
  });
}

export function writeProjectRules(invocation: Invocation): number {
  const { machine, has, program } = invocation;
  const bare = repository(invocation);
  const present = presentClients(bare);
  const detected = readSelection(invocation).only.length > 0 ? [] : CLIENTS.filter((client) => detect(client, machine));
  const chosen = chooseClients(invocation, bare, detected);
  const paths = chosen.flatMap(({ project }) => rulePaths(() => [project.file(bare)]));
  const planned = paths.filter((path) => !leavesRepository(machine, bare.root, path));
  const target = repository(invocation, planned);
  const absent = detected.filter((client) => !present.includes(client));
  const unserved = skipUnserved(absent, target, has('force'));
  const served = chosen.filter(({ id }) => !unserved.some(({ client }) => client === id));
  // A new shared file can turn the file of a client that was not named into a second copy.
  const clients = [...new Set([...(served.length > 0 ? served : chosen), ...present])];
  const results = [
    ...runEach(invocation, target.root, clients, (client) => planWrite(client, target, has('force'))),
    ...(served.length > 0 ? unserved : []),
  ];
  const wrote = !has('dry-run') && results.some(({ changes }) => changes.length > 0);
  const next = `Commit these files. To check that they are not stale, as in CI, run: ${program} --project --check`;
  return reportJobs(
    invocation,
    results,
    wrote ? [next] : [],
    summariseByFile(invocation, results, readersByFile(target)),
  );
}

export function removeProjectRules(invocation: Invocation): number {
  const target = repository(invocation);
  const { only } = readSelection(invocation);
  const readers = readersByFile(target);
  const clients = presentClients(target).filter((client) => only.length === 0 || only.includes(client));
  const results = runEach(invocation, target.root, clients, (client) => planRemoval(client, target))
    .filter(({ status }) => status !== 'unchanged')
    .map((result): JobResult => (result.status === 'failed' ? result : { ...result, status: 'removed' }));
  const next = results.length > 0 ? [] : [`${target.root} has no tersel rule file.`];
  return reportJobs(invocation, results, next, summariseByFile(invocation, results, readers));
}
