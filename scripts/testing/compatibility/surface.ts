import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { CLIENTS } from '../../../clients/registry.ts';
import { hookCommands, readJson } from '../../../clients/shared/install/inspect.ts';
import { SCHEMA, variableOf } from '../../../hooks/settings/schema.ts';
import { GLOBAL_FLAGS, SELECTOR_FLAGS } from '../../../installer/cli/args.ts';
import type { Flag } from '../../../installer/cli/command.ts';
import { SUBCOMMANDS } from '../../../installer/commands/index.ts';
import { hookCommand } from '../../../installer/install/program/program.ts';
import manifest from '../../../package.json';
import type { Sandbox } from '../rig/sandbox.ts';

/** What other people's code, scripts and settings can come to rely on, as one line for each thing. */

function library(): string[] {
  const values = Object.entries(createRequire(resolve('package.json'))(manifest.exports['.'].require));
  const declared = readFileSync(manifest.types, 'utf8').matchAll(/export (?:type )?\{([^}]*)\}/g);
  const names = [...declared].flatMap(([, list = '']) => list.match(/\w+(?=\s*(?:,|$))/g) ?? []);
  return [
    ...Object.keys(manifest.exports).map((path) => `entry ${path}`),
    ...values.map(([name, value]) => `export ${name} ${typeof value}`),
    ...names.map((name) => `declared ${name}`),
  ];
}

function flagLines(owner: string, flags: Record<string, Partial<Flag>>): string[] {
  return Object.entries(flags).flatMap(([name, { short, value }]) => [
    `flag ${owner} --${name}${value ? ' <value>' : ''}`,
    ...(short ? [`flag ${owner} -${short}`] : []),
  ]);
}

export function namedSurface(): string[] {
  return [
    ...library(),
    ...CLIENTS.map(({ id }) => `client ${id}`),
    ...flagLines('*', { ...GLOBAL_FLAGS, ...SELECTOR_FLAGS }),
    ...SUBCOMMANDS.flatMap(({ name, aliases = [], flags }) =>
      [name, ...aliases].flatMap((one) => [`command ${one}`, ...flagLines(one, flags)]),
    ),
    ...Object.entries(SCHEMA).flatMap(([key, { choices = [] }]) => [
      `variable ${variableOf(key)} ${key}`,
      ...choices.map((word) => `choice ${key} ${word}`),
    ]),
  ];
}

/** Clients ask their users to approve a hook again when its command changes. `box` has every client installed. */
export function hookSurface(box: Sandbox): string[] {
  const files = Object.keys(box.snapshot()).filter((path) => /(?:hooks\/\w+|hooks)\.json$/.test(path));
  const registered = files.flatMap((path) =>
    Object.keys(readJson(join(box.home, path)).hooks ?? {}).flatMap((event) =>
      hookCommands(join(box.home, path), event).map((command) => `hook ${path} ${event} ${command}`),
    ),
  );
  const launched = CLIENTS.filter(({ probes }) => probes).flatMap(({ id }) =>
    (['linux', 'win32'] as const).map(
      (platform) => `hook ${id} ${platform} ${hookCommand({ ...box.machine, platform }, id).join(' ')}`,
    ),
  );
  return [...registered, ...launched].map((line) => line.replaceAll(box.home, '~'));
}

/** The path to each field, such as `.results[].client`. */
export function fieldsOf(value: unknown, path = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [path];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${path}.${key}`));
}
