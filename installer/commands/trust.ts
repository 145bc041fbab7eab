import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { projectFilterFolder, readFilterFiles, trustFilters, trustPath } from '../../hooks/levers/output/filters.ts';
import { readLayers } from '../../hooks/settings/load.ts';
import { trustedSettingsPath, trustSettings } from '../../hooks/settings/trust.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { checkFile } from './verify.ts';

function run({ machine, terminal, has }: Invocation): number {
  const folder = dirname(projectFilterFolder(machine));
  if (has('revoke')) {
    for (const path of [trustPath(machine), trustedSettingsPath(machine)]) rmSync(path, { force: true });
    terminal.report({ trusted: [] }, () => [
      `Of ${folder}, only the settings that make tersel more careful are in use.`,
    ]);
    return 0;
  }
  const files = readFilterFiles(projectFilterFolder(machine));
  const [project] = readLayers(machine);
  const settings = project?.waiting;
  if (files.length === 0 && !settings)
    throw new Error(`${folder} holds no filter and no setting, so there is nothing to trust.`);
  if (files.length > 0) trustFilters(machine, files);
  if (settings) trustSettings(machine, settings);
  const trusted = files.map(({ path }) => path);
  const problems = files.flatMap(checkFile);
  const values = Object.entries(settings ?? {}).map(([key, value]) => `  ${key} = ${JSON.stringify(value)}`);
  terminal.report({ trusted, settings: settings ?? {}, problems }, () => [
    ...(values.length > 0 ? ['These settings now apply, each until the project changes it:', ...values] : []),
    ...(settings && values.length === 0 ? [`No setting in ${project?.path} was waiting.`] : []),
    ...(trusted.length > 0 ? ['These filters are in use until one of them changes:'] : []),
    ...trusted.map((path) => `  ${path}`),
    ...problems.map((problem) => `${terminal.paint('yellow', 'warning')}: ${problem}`),
  ]);
  return 0;
}

export const trust: Subcommand = {
  name: 'trust',
  about: "Let this project's settings and filters apply, as they are now",
  flags: { revoke: { about: 'Stop using them' } },
  example: 'tersel trust',
  run,
};
