import { CLIENTS } from '../../../clients/registry.ts';
import { typedPath } from '../../../clients/shared/install/artifacts.ts';
import type { Client } from '../../../clients/types.ts';
import type { Flag, Invocation } from '../../cli/command.ts';
import { UsageError, unknown } from '../../cli/errors.ts';
import { PROGRAM_ID } from '../program/program.ts';
import type { Installation, InstallRecord } from './record.ts';

const IDS = CLIENTS.map(({ id }) => id);

export const CHANGE_FLAGS: Record<string, Flag> = {
  only: {
    about: 'Only this client, detected or not (repeatable)',
    value: '<id>',
    choices: IDS,
  },
  'dry-run': { about: 'Show the diffs of your files, and change nothing' },
  verbose: { about: "List tersel's own files too, and with --dry-run show every diff whole" },
  force: { about: "Also replace tersel's files that were edited, and files in their way" },
  'config-dir': {
    about: `The configuration folder of ${CLIENTS[0]?.name}, or of the one client named by --only`,
    value: '<path>',
  },
};

/** `tersel install codex` is the same as `tersel install --only codex`. */
export const CLIENT_OPERANDS = { operands: '[id...]', choices: IDS };

/** The clients' own flags, each with a `--no-` form that takes it back. */
export const OPTION_FLAGS: Record<string, Flag> = Object.fromEntries(
  CLIENTS.flatMap(({ options = {} }) => Object.entries(options)).flatMap(([name, about]) => [
    [name, { about }],
    [`no-${name}`, { about: `Undo --${name}` }],
  ]),
);

/** As they are typed for other tools: "Claude Code" as `claude-code`, with or without a last word such as CLI. */
function otherNames({ id, name, detect }: Client): string[] {
  const dashed = name.toLowerCase().replaceAll(' ', '-');
  return [dashed, dashed.replace(/-(?:cli|code|agent)$/, ''), `${id}-cli`, ...(detect.commands ?? [])];
}

/** A name or a command that is no id is taken for the client that has it. */
export function clientById(word: string): Client {
  const typed = word.toLowerCase().replace(/[ _]/g, '-');
  const client = CLIENTS.find(({ id }) => id === typed) ?? CLIENTS.find((one) => otherNames(one).includes(typed));
  if (!client) throw unknown('client', word, IDS);
  return client;
}

export interface Selection {
  /** The clients that were named, as operands or with `--only`. */
  only: Client[];
  /** The folder that `--config-dir` gives for this client. */
  configDir: (id: string) => string | undefined;
  /** A client's options after this run, given those that it had. */
  options: (client: Client, earlier?: string[]) => string[];
}

export function readSelection({ value, values, operands, machine, has }: Invocation): Selection {
  const names = [...operands, ...values('only')].flatMap((list) => list.split(',').map((name) => name.trim()));
  const only = [...new Set(names.map(clientById))];
  const given = value('config-dir');
  const owner = only.length === 1 ? only[0] : CLIENTS[0];
  if (given && (!owner?.home || (only.length > 1 && !only.includes(owner)))) {
    throw new UsageError('--config-dir needs one client that has a configuration folder. Name it with --only.');
  }
  return {
    only,
    configDir: (id) => (given && id === owner?.id ? typedPath(machine, given) : undefined),
    options: ({ options = {} }, earlier = []) =>
      Object.keys(options).filter((name) => !has(`no-${name}`) && (has(name) || earlier.includes(name))),
  };
}

/** The recorded installations of clients that `--only` and `--config-dir` leave in. */
export function selectInstalled(record: InstallRecord, { only, configDir }: Selection): Installation[] {
  return record.installations
    .filter(({ client }) => client !== PROGRAM_ID && (only.length === 0 || only.some(({ id }) => id === client)))
    .filter(({ client, root }) => (configDir(client) ?? root) === root);
}

export function describeNothingInstalled({ only }: Selection): string {
  const names = only.map(({ name }) => name).join(' or ');
  return names ? `Nothing is installed for ${names}.` : 'Nothing is installed.';
}

/** A client's flag would do nothing if that client is not among those being installed. */
export function assertOptionsApply({ has }: Invocation, jobs: { client: string }[]): void {
  const ids = jobs.map(({ client }) => client);
  const offered = CLIENTS.flatMap(({ id, options = {} }) => (ids.includes(id) ? Object.keys(options) : []));
  for (const { id, name, options = {} } of CLIENTS.filter((client) => !ids.includes(client.id))) {
    const given = Object.keys(options).find((option) => has(option) && !offered.includes(option));
    if (given)
      throw new UsageError(
        `--${given} is for ${name}, which is not installed or selected. Run: tersel --only ${id} --${given}`,
      );
  }
}
