import type { Machine } from '../../hooks/platform/machine.ts';
import { loadSettings, settingsPath } from '../../hooks/settings/load.ts';
import { saveSetting } from '../../hooks/settings/save.ts';
import { compareProfiles, PROFILES, type Profile } from '../analysis/advice/profiles.ts';
import { savingsTable, simulationNote } from '../analysis/reports/describe.ts';
import { tableLines } from '../analysis/reports/text.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError, unknown } from '../cli/errors.ts';
import { materialFor, TRANSCRIPT_FLAGS, TRANSCRIPTS } from './shared/transcripts.ts';

const NAMES = [...PROFILES.keys()];

/** Returns the keys that the environment or the project overrides. */
function saveProfile(machine: Machine, profile: Profile): string[] {
  const keys = Object.keys(profile) as (keyof Profile)[];
  // Settings that cannot be read must stop this before the first write, not after the last.
  loadSettings(machine);
  for (const key of keys) saveSetting(machine, key, profile[key]);
  const settings = loadSettings(machine);
  return keys.filter((key) => settings[key] !== profile[key]);
}

function write({ machine, terminal, operands }: Invocation, name: string): number {
  const settings = PROFILES.get(name);
  if (!settings) throw unknown('profile', name, NAMES);
  if (operands.length > 0) throw new UsageError('--write reads no transcript. Run it alone, after comparing.');
  const overridden = saveProfile(machine, settings);
  const path = settingsPath(machine);
  terminal.report({ written: name, path, settings, overridden }, () => [
    `Wrote the ${name} profile to ${path}:`,
    ...Object.entries(settings).map(([key, value]) => `  ${key} = ${value}`),
    ...(overridden.length > 0 ? [`Here a variable or the project's settings override: ${overridden.join(', ')}.`] : []),
  ]);
  return 0;
}

function run(invocation: Invocation): number {
  const name = invocation.value('write');
  if (name) return write(invocation, name);
  const comparison = compareProfiles(materialFor(invocation));
  const { profiles, recommended, reason, prices } = comparison;
  const table = savingsTable(
    'Profile, simulated',
    profiles.map((profile) => [profile.name, profile]),
  );
  invocation.terminal.report({ simulated: true, ...comparison }, () => [
    ...tableLines(table, 0, invocation.terminal.paint),
    '',
    `Recommended: ${recommended}. ${reason}`,
    `Nothing was changed. To use it: ${invocation.program} calibrate --write ${recommended}`,
    '',
    ...simulationNote(prices),
  ]);
  return 0;
}

export const calibrate: Subcommand = {
  name: 'calibrate',
  about: 'Compare three profiles of settings on your past conversations',
  operands: TRANSCRIPTS,
  flags: {
    ...TRANSCRIPT_FLAGS,
    write: { about: `Save a profile in your settings: ${NAMES.join(', ')}`, value: '<profile>' },
  },
  example: 'tersel calibrate --write balanced',
  run,
};
