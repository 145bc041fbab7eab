import { CONFIG_USAGE, type ConfigAnswer, ConfigMistake, runConfig } from '../../hooks/commands/config.ts';
import { SETTING_KEYS } from '../../hooks/settings/schema.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError, unknown } from '../cli/errors.ts';
import { withTilde } from '../cli/terminal.ts';
import { otherSettingsWarning } from '../install/doctor/other-settings.ts';
import { refreshJob } from '../install/jobs/goals.ts';
import { runJobs } from '../install/jobs/run-jobs.ts';
import { PROGRAM_ID, VERSION } from '../install/program/program.ts';

function answer({ machine, operands, has }: Invocation): ConfigAnswer {
  try {
    return runConfig(machine, operands, has('project') ? 'project' : 'user');
  } catch (error) {
    if (!(error instanceof ConfigMistake)) throw error;
    throw error.key ? unknown('setting', error.key, SETTING_KEYS, 'tersel config list') : new UsageError(error.message);
  }
}

/** Changing a setting is not an upgrade, so what another version installed is left for `tersel update`. */
function refreshRuleFiles({ machine, has }: Invocation): { refreshed: string[]; notes: string[]; failed: boolean } {
  const results = runJobs({ machine, has }, ({ installations }) =>
    installations
      .filter(({ client }) => client !== PROGRAM_ID)
      .map((one) => ({
        ...refreshJob(one, machine),
        ...(one.version !== VERSION && { skip: `tersel ${one.version} installed it. Run: tersel update` }),
      })),
  );
  return {
    refreshed: results.flatMap(({ changes }) => changes.map(({ path }) => path)),
    notes: results.flatMap(({ client, reason, notes }) =>
      [...(reason ? [`not refreshed: ${reason}`] : []), ...notes].map((note) => `${client}: ${note}`),
    ),
    failed: results.some(({ status }) => status === 'failed'),
  };
}

function run(invocation: Invocation): number {
  const { machine, terminal, operands, has } = invocation;
  const { data, lines, failed, restyled } = answer(invocation);
  const rules = restyled ? refreshRuleFiles(invocation) : undefined;
  const changesUserFile = ['set', 'reset'].includes(operands[0] ?? '') && !has('project');
  const warning = changesUserFile ? otherSettingsWarning(machine) : undefined;
  terminal.report({ ...data, warning, refreshed: rules?.refreshed, notes: rules?.notes }, () => [
    ...lines,
    ...(rules?.refreshed ?? []).map((path) => `Refreshed ${withTilde(path, machine.home)}`),
    ...(rules?.notes ?? []),
    ...(warning ? [`Warning: ${warning}`] : []),
  ]);
  return failed || rules?.failed ? 1 : 0;
}

export const config: Subcommand = {
  name: 'config',
  about: 'Show or change settings',
  operands: CONFIG_USAGE,
  flags: { project: { about: "Use the project's file for set, reset and path" } },
  example: 'tersel config set persona ultra',
  run,
};
