import { existsSync } from 'node:fs';
import { installedFolders, type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { realLocation } from '../../../hooks/platform/repository.ts';
import { settingsPath } from '../../../hooks/settings/load.ts';

function without(machine: Machine, variable: string): Machine {
  const next = { ...machine, env: { ...machine.env, [variable]: undefined } };
  return { ...next, folders: installedFolders(next) };
}

const isInstalled = (machine: Machine): boolean => existsSync(ownPath(machine, 'data', 'program'));

/** Warns if hooks that start without this shell's `XDG_CONFIG_HOME` read another settings file than it names. */
export function otherSettingsWarning(machine: Machine): string | undefined {
  const installed = [machine, without(machine, 'XDG_DATA_HOME')].find(isInstalled);
  if (!installed) return undefined;
  const here = settingsPath(machine);
  const there = settingsPath(without(installed, 'XDG_CONFIG_HOME'));
  if (here === there || realLocation(here) === realLocation(there)) return undefined;
  const where = installed === machine ? 'in this shell' : 'in this shell with XDG_DATA_HOME unset';
  return [
    `the installed hooks may read ${there} instead of ${here}, since a client may start without this shell's XDG_CONFIG_HOME.`,
    `Run "tersel update" ${where} to make them read ${here}.`,
  ].join(' ');
}
