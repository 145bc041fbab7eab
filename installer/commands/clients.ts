import { CLIENTS } from '../../clients/registry.ts';
import type { Invocation, Subcommand } from '../command.ts';
import { detect } from '../detect.ts';
import { CHANGE_FLAGS, readSelection } from '../goals.ts';
import { readRecord } from '../record.ts';
import { columns } from '../terminal.ts';

function run(invocation: Invocation): number {
  const { machine, terminal } = invocation;
  const { only } = readSelection(invocation);
  const { installations } = readRecord(machine);
  const rows = (only.length > 0 ? only : CLIENTS).map((client) => ({
    id: client.id,
    name: client.name,
    scope: client.home ? 'user' : 'project',
    detected: detect(client, machine) !== undefined,
    installed: installations.some((one) => one.client === client.id),
  }));
  const cells = rows.map(({ id, name, scope, detected, installed }) => [
    id,
    name,
    scope,
    installed ? 'installed' : detected ? 'detected' : '-',
  ]);
  terminal.report({ clients: rows }, () => columns([['ID', 'CLIENT', 'SCOPE', 'HERE'], ...cells]));
  return 0;
}

export const clients: Subcommand = {
  name: 'clients',
  about: 'List the clients, and which are detected and installed',
  flags: CHANGE_FLAGS,
  example: 'tersel --list',
  run,
};
