import { FEATURE_HEADER, featureCells, featuresOf, scopeOf, testedOn } from '../../clients/features.ts';
import { CLIENTS } from '../../clients/registry.ts';
import type { Client } from '../../clients/types.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { columns } from '../cli/terminal.ts';
import { detect } from '../install/program/detect.ts';
import { loadRecord } from '../install/recognise/load.ts';
import { CHANGE_FLAGS, readSelection } from '../install/record/selection.ts';

function run(invocation: Invocation): number {
  const { machine, terminal } = invocation;
  const { only } = readSelection(invocation);
  const { installations } = loadRecord(machine).record;
  const listed = only.length > 0 ? only : CLIENTS;
  const isInstalled = ({ id }: Client): boolean => installations.some((one) => one.client === id);
  const rows = listed.map((client) => ({
    id: client.id,
    name: client.name,
    scope: scopeOf(client),
    detected: detect(client, machine) !== undefined,
    installed: isInstalled(client),
    gets: { rules: true, ...featuresOf(client) },
    tested: testedOn(client),
  }));
  const presenceOf = (client: Client): string => {
    if (isInstalled(client)) return 'installed';
    return detect(client, machine) ? 'detected' : '-';
  };
  const cells = listed.map((client) => [client.id, client.name, presenceOf(client), ...featureCells(client)]);
  const header = ['Id', 'Client', 'Here', ...FEATURE_HEADER].map((title) =>
    title.replace(/ output$/, '').toUpperCase(),
  );
  terminal.report({ clients: rows }, () => columns([header, ...cells]));
  return 0;
}

export const clients: Subcommand = {
  name: 'clients',
  about: 'List the clients, and which are detected and installed',
  flags: CHANGE_FLAGS,
  example: 'tersel clients',
  run,
};
