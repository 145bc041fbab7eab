import { existsSync } from 'node:fs';
import { CLIENTS } from '../../../clients/registry.ts';
import type { Client } from '../../../clients/types.ts';
import { type Machine, ownPath, repositoryRoot } from '../../../hooks/platform/machine.ts';
import { installationAt, samePlace } from '../plan/plan.ts';
import { artifactsOf, rulePaths, targetOf } from '../plan/targets.ts';
import type { Place } from '../plan/types.ts';
import { PROGRAM_ID, programArtifacts } from '../program/program.ts';
import type { Installation, InstallRecord } from '../record/record.ts';
import type { Selection } from '../record/selection.ts';
import type { Job } from './run-jobs.ts';

const NO_REPOSITORY =
  'its rules belong to a project, and this folder is not in a git repository. Run tersel again inside one.';

function installJob(client: Client, machine: Machine, { root, project, options }: Omit<Place, 'client'>): Job {
  const place = { client: client.id, root, project, options: options?.length ? options : undefined };
  return {
    ...place,
    skip: project ? undefined : client.skip?.(root),
    artifacts: (planned) => artifactsOf(client, targetOf(machine, place, planned), project === true),
  };
}

/** What installs a client from here: in its own folder, in the current repository, or both. */
export function installJobs(client: Client, machine: Machine, selection: Selection, record: InstallRecord): Job[] {
  const jobs: Job[] = [];
  if (client.home) {
    const root = selection.configDir(client.id) ?? client.home(machine);
    const earlier = installationAt(record, { client: client.id, root });
    jobs.push(installJob(client, machine, { root, options: selection.options(client, earlier?.options) }));
  }
  if (!client.home || client.rulesInProject) {
    const root = repositoryRoot(machine.cwd);
    const job = installJob(client, machine, { root: root ?? machine.cwd, project: true });
    jobs.push(root ? job : { ...job, skip: NO_REPOSITORY });
  }
  return jobs;
}

/** The client of an installation, unless this is only the rule file that goes with the one in its own folder. */
export function clientOf({ client: id, project }: Pick<Place, 'client' | 'project'>): Client | undefined {
  return CLIENTS.find((client) => client.id === id && !(project && client.home));
}

export function programJob(machine: Machine): Job {
  return { client: PROGRAM_ID, root: ownPath(machine, 'data'), artifacts: () => programArtifacts(machine) };
}

export function removalJob({ client, root }: Place): Job {
  return { client, root, artifacts: () => [] };
}

/** Brings an installation up to this version. One whose folder has been deleted is only forgotten. */
export function refreshJob(installation: Installation, machine: Machine, selection?: Selection): Job {
  const client = CLIENTS.find(({ id }) => id === installation.client);
  if (!client) return { ...removalJob(installation), skip: 'a newer tersel installed it' };
  if (!existsSync(installation.root)) return removalJob(installation);
  const options = selection?.options(client, installation.options) ?? installation.options;
  return installJob(client, machine, { ...installation, options });
}

/**
 * Lets clients that read the same file share one copy of the rules. The jobs learn what the others will write, and
 * an earlier installation whose own file would now be a second copy moves to the shared one.
 */
export function withSharedRules(jobs: Job[], machine: Machine, record: InstallRecord): Job[] {
  const planned = jobs.flatMap((job) => (job.skip ? [] : rulePaths(job.artifacts)));
  const movers = record.installations
    .filter((one) => one.project && !jobs.some((job) => samePlace(job, one)))
    .flatMap((one) => {
      const job = refreshJob(one, machine);
      const [path = ''] = rulePaths(() => job.artifacts(planned));
      return planned.includes(path) && one.entries.every((entry) => entry.path !== path) ? [job] : [];
    });
  return [...jobs, ...movers].map((job) => ({ ...job, artifacts: () => job.artifacts(planned) }));
}
