import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { listFolder, parseRecord, statOf, writePrivate } from '../../hooks/platform/files.ts';
import { type Machine, ownPath } from '../../hooks/platform/machine.ts';
import { asRows } from '../../hooks/values.ts';
import type { Policy } from '../types.ts';
import { claudeHome } from './home.ts';

/** What an organisation's settings take from tersel. It names them, and never works around one. */

type Settings = Record<string, unknown>;

/** The guard lets no user's module answer a compaction or hear of a tool's failure. */
export const GUARDED = { carry: 'next-conversation', replacesFailures: false } as const;
const WITHOUT_MODULE = { ...GUARDED, deferrableTools: {} };

const MANAGED_FOLDERS: Record<string, string> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const guardMark = (machine: Machine): string => ownPath(machine, 'state', 'claude-guard');

/** A Team or Enterprise plan seats the guard with no file on the machine, so only the module can tell. */
export function noteGuard(machine: Machine, isGuarded: boolean): void {
  const mark = guardMark(machine);
  if (isGuarded === (statOf(mark) !== undefined)) return;
  if (isGuarded) writePrivate(mark, '');
  else rmSync(mark, { force: true });
}

function managedFiles(machine: Machine): string[] {
  const folder = MANAGED_FOLDERS[machine.platform] ?? '/etc/claude-code';
  const parts = join(folder, 'managed-settings.d');
  return [
    join(claudeHome(machine), 'remote-settings.json'),
    join(folder, 'managed-settings.json'),
    ...listFolder(parts).flatMap((name) => (/^[^.].*\.json$/.test(name) ? join(parts, name) : [])),
    join(folder, 'managed-mcp.json'),
  ];
}

const hasSkillsFolder = (list: unknown): boolean => asRows(list).some(({ source }) => source === 'skills-dir');

/** The keys that keep the whole plugin out. */
const BARS: Record<string, (value: unknown) => boolean> = {
  disableAllHooks: (value) => value === true,
  allowManagedHooksOnly: (value) => value === true,
  strictKnownMarketplaces: (value) => Array.isArray(value) && !hasSkillsFolder(value),
  blockedMarketplaces: hasSkillsFolder,
  strictPluginOnlyCustomization: (value) =>
    [value].flat().some((one) => one === true || one === 'skills' || one === 'hooks'),
};

/** With `prependPlugins` an organisation chooses its own first plugins, and may leave the guard out. */
function seatsGuard({ prependPlugins }: Settings): boolean {
  return !Array.isArray(prependPlugins) || prependPlugins.includes('sec-default@builtin');
}

/** The policy that takes the most, since it hides the others. */
export function findPolicy(machine: Machine): Policy | undefined {
  const files = managedFiles(machine)
    .map((path) => ({ path, settings: parseRecord<Settings>(readText(path)) ?? {} }))
    .filter(({ settings }) => Object.keys(settings).length > 0);
  for (const [key, bars] of Object.entries(BARS)) {
    const file = files.find(({ settings }) => bars(settings[key]));
    if (file) return { name: `${key} in ${file.path}` };
  }
  const modules = files.find(({ settings }) => settings.allowManagedModsOnly === true);
  if (modules) return { name: `allowManagedModsOnly in ${modules.path}`, leaves: WITHOUT_MODULE };
  const [first] = files;
  if (first && files.every(({ settings }) => seatsGuard(settings)))
    return { name: `the guard (sec-default) that comes with the managed settings in ${first.path}`, leaves: GUARDED };
  const name = 'the guard (sec-default) that comes with managed settings and with Team and Enterprise plans';
  return statOf(guardMark(machine)) && { name, leaves: GUARDED };
}
