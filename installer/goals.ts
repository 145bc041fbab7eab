import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CLIENTS } from '../clients/registry.ts';
import type { Client, Target } from '../clients/types.ts';
import { findUp, type Machine, ownPath } from '../hooks/state/machine.ts';
import { RULES } from '../rules/text.ts';
import type { Flag, Invocation } from './command.ts';
import { UsageError, unknown } from './errors.ts';
import { hookCommand, PROGRAM_ID, programArtifacts, readAsset, VERSION } from './program.ts';
import type { Installation, InstallRecord } from './record.ts';
import type { Job } from './run-jobs.ts';

export const CHANGE_FLAGS: Record<string, Flag> = {
  only: { about: 'Only this client, detected or not (repeatable)', value: '<id>' },
  'dry-run': { about: 'Show each file and its diff, and change nothing' },
  force: { about: "Also replace tersel's files that were edited, and files in their way" },
  'config-dir': {
    about: `The configuration folder of ${CLIENTS[0]?.name}, or of the one client named by --only`,
    value: '<path>',
  },
};

export function clientById(id: string): Client {
  const client = CLIENTS.find((one) => one.id === id);
  if (!client)
    throw unknown(
      'client',
      id,
      CLIENTS.map((one) => one.id),
    );
  return client;
}

export interface Selection {
  /** Empty when `--only` was not given. */
  only: Client[];
  /** The folder that `--config-dir` gives for this client. */
  configDir: (id: string) => string | undefined;
}

export function readSelection({ values, machine }: Invocation): Selection {
  const ids = values('only').flatMap((value) => value.split(',').map((id) => id.trim()));
  const only = [...new Set(ids)].map(clientById);
  const given = values('config-dir')
    .at(-1)
    ?.replace(/^~(?=$|[\\/])/, () => machine.home);
  const owner = only.length === 1 ? only[0] : CLIENTS[0];
  if (given && (!owner?.home || (only.length > 1 && !only.includes(owner)))) {
    throw new UsageError('--config-dir needs one client that has a configuration folder. Name it with --only.');
  }
  return { only, configDir: (id) => (given && id === owner?.id ? resolve(machine.cwd, given) : undefined) };
}

/** Where a client's files go from here: `undefined` for a project-scoped client outside a repository. */
export function rootOf(client: Client, machine: Machine): string | undefined {
  return client.home ? client.home(machine) : findUp(machine.cwd, '.git');
}

export function targetOf(client: Client, machine: Machine, root: string): Target {
  return { machine, root, rules: RULES, version: VERSION, hook: hookCommand(machine, client.id), asset: readAsset };
}

export function installJob(client: Client, machine: Machine, root: string): Job {
  return { client: client.id, root, artifacts: () => client.artifacts(targetOf(client, machine, root)) };
}

export function programJob(machine: Machine): Job {
  return { client: PROGRAM_ID, root: ownPath(machine, 'data'), artifacts: () => programArtifacts(machine) };
}

export function removalJob({ client, root }: Pick<Installation, 'client' | 'root'>): Job {
  return { client, root, artifacts: () => [] };
}

/** The recorded installations of clients that `--only` and `--config-dir` leave in. */
export function selectInstalled(record: InstallRecord, { only, configDir }: Selection): Installation[] {
  return record.installations
    .filter(({ client }) => client !== PROGRAM_ID && (only.length === 0 || only.some(({ id }) => id === client)))
    .filter(({ client, root }) => (configDir(client) ?? root) === root);
}

/** Brings an installation up to this version. One whose folder has been deleted is only forgotten. */
export function refreshJob(installation: Installation, machine: Machine): Job {
  const client = CLIENTS.find(({ id }) => id === installation.client);
  if (!client) return { ...removalJob(installation), skip: 'a newer tersel installed it' };
  return existsSync(installation.root) ? installJob(client, machine, installation.root) : removalJob(installation);
}
