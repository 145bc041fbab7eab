import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Client } from '../../../clients/types.ts';
import { pathsIn } from '../../../hooks/platform/files.ts';
import { findCommand } from '../../../hooks/platform/launch.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { withTilde } from '../../cli/terminal.ts';

const EDITORS = ['.vscode', '.vscode-insiders', '.vscode-server', '.vscode-oss', '.cursor', '.windsurf'];

function findExtension({ home }: Machine, prefix: string): string | undefined {
  const extensions = EDITORS.flatMap((editor) => pathsIn(join(home, editor, 'extensions')));
  return extensions.find((path) => basename(path).toLowerCase().startsWith(prefix));
}

function foldersOf(client: Client, machine: Machine): string[] {
  const others = client.detect.folders?.(machine) ?? [];
  return [...(client.home ? [client.home(machine)] : []), ...others.map((folder) => resolve(machine.home, folder))];
}

export function findProgram({ detect: { commands = [] } }: Client, machine: Machine): string | undefined {
  return commands.map((name) => findCommand(machine, name)).find(Boolean);
}

/** The path that shows the client to be on this machine. Nothing is run. */
export function detect(client: Client, machine: Machine): string | undefined {
  const { extensions = [] } = client.detect;
  return (
    findProgram(client, machine) ??
    foldersOf(client, machine).find(existsSync) ??
    extensions.map((prefix) => findExtension(machine, prefix)).find(Boolean)
  );
}

export function placesLookedAt(client: Client, machine: Machine): string[] {
  const { commands = [], extensions = [] } = client.detect;
  return [
    ...commands.map((name) => `${name} on PATH`),
    ...foldersOf(client, machine).map((folder) => withTilde(folder, machine.home)),
    ...extensions.map((prefix) => `editor extension ${prefix}`),
  ];
}
