import { CLIENTS } from '../../../clients/registry.ts';
import type { Client } from '../../../clients/types.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { realLocation } from '../../../hooks/platform/repository.ts';
import { samePlace } from '../plan/plan.ts';
import type { Installation, InstallRecord } from '../record/record.ts';
import type { Selection } from '../record/selection.ts';
import { installJobs, removalJob } from './goals.ts';
import type { Job } from './run-jobs.ts';

/** What an earlier version installed in a place that the client no longer takes moves to the client's own folder. */

const MOVED = "This was its earlier place. The rules are now in the client's own folder.";

function misplaced(client: Client, machine: Machine, record: InstallRecord): Installation[] {
  if (!client.home) return [];
  const own = record.installations.filter((one) => one.client === client.id);
  const home = realLocation(client.home(machine));
  // Someone who has installed in both folders uses both.
  const isAtHome = own.some(({ root, project }) => !project && realLocation(root) === home);
  const formerHome = isAtHome ? undefined : client.formerHome?.(machine);
  return own.filter(({ root, project }) => (project ? !client.rulesInProject : root === formerHome));
}

/** For each client that the jobs touch, removes such installations and makes sure of the one in its folder. */
export function withMoves(jobs: Job[], machine: Machine, selection: Selection, record: InstallRecord): Job[] {
  const touched = CLIENTS.filter(({ id }) => jobs.some(({ client, skip }) => client === id && !skip));
  const moving = touched.filter(({ id }) => !selection.configDir(id));
  const leaving = moving.flatMap((client) => misplaced(client, machine, record));
  const staying = jobs.filter((job) => !leaving.some((one) => samePlace(one, job)));
  const arriving = moving
    .filter(({ id }) => leaving.some(({ client }) => client === id))
    .flatMap((client) => installJobs(client, machine, selection, record))
    .filter((job) => !staying.some((one) => samePlace(one, job)));
  return [...staying, ...arriving, ...leaving.map((one) => ({ ...removalJob(one), note: MOVED }))];
}
