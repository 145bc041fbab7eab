import { rmSync } from 'node:fs';
import { readJson } from '../../../clients/shared/install/inspect.ts';
import { writePrivate } from '../../../hooks/platform/files.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';

/**
 * The clients that the user has uninstalled by name, and the options that they have refused. This is apart from the
 * record, which goes with the last client.
 */

type List = 'clients' | 'options';

const pathOf = (machine: Machine): string => ownPath(machine, 'data', 'declined.json');

export function readDeclined(machine: Machine, list: List = 'clients'): string[] {
  const names = readJson(pathOf(machine))[list];
  return Array.isArray(names) ? names : [];
}

export function forgetDeclined(machine: Machine): void {
  rmSync(pathOf(machine), { force: true });
}

export function writeDeclined(machine: Machine, names: string[], list: List = 'clients'): void {
  const stored = { clients: readDeclined(machine), options: readDeclined(machine, 'options') };
  stored[list] = [...new Set(names)];
  if (stored.clients.length + stored.options.length === 0) forgetDeclined(machine);
  else writePrivate(pathOf(machine), `${JSON.stringify({ version: 1, ...stored })}\n`);
}
