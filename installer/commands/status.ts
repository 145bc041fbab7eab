import { runConfig } from '../../hooks/commands/config.ts';
import { signsOfLife } from '../../hooks/conversation/heard.ts';
import { describePause, type Pause, readPauses } from '../../hooks/levers/pauses.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { findSetting, loadSettings, readLayers } from '../../hooks/settings/load.ts';
import type { Mode } from '../../hooks/settings/schema.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { ownCommand } from '../cli/own-command.ts';
import { withTilde } from '../cli/terminal.ts';
import { checkErrors, checkInstallation, hasFailure } from '../install/doctor/checks.ts';
import { checkSilence } from '../install/doctor/client-checks.ts';
import { otherSettingsWarning } from '../install/doctor/other-settings.ts';
import { describeHearing } from '../install/doctor/silence.ts';
import { clientOf } from '../install/jobs/goals.ts';
import { targetOf } from '../install/plan/targets.ts';
import { PROGRAM_ID, VERSION } from '../install/program/program.ts';
import { loadRecord } from '../install/recognise/load.ts';
import { describeGaps, gapsOf, policyNotice, settingGaps } from '../install/record/gaps.ts';
import type { InstallRecord } from '../install/record/record.ts';

/** `status`, and the switch that it shows. */

interface ClientStatus {
  id: string;
  name: string;
  root: string;
  lastHeard?: string;
  hearing?: string;
  /** It has had a conversation that tersel never heard of. */
  silent: boolean;
  gaps: string[];
  /** What an organisation's policy takes away. */
  policy?: string;
  /** The levers that have lost money there. */
  paused: Pause[];
}

function clientStatuses(machine: Machine, record: InstallRecord, pauses: Pause[]): ClientStatus[] {
  return record.installations.flatMap((installation) => {
    const client = clientOf(installation);
    if (!client) return [];
    const target = targetOf(machine, installation);
    const [sign] = signsOfLife(machine, client.id);
    return {
      id: client.id,
      name: client.name,
      root: installation.root,
      lastHeard: sign && new Date(sign.time).toISOString(),
      hearing: describeHearing(machine, client),
      silent: checkSilence(record, { client, target, installation }).some(({ level }) => level === 'fail'),
      gaps: gapsOf(client, target, installation),
      policy: policyNotice(client, target),
      paused: pauses.filter((pause) => pause.client === client.id),
    };
  });
}

function describeClient(
  { name, root, hearing, silent, gaps, policy, paused }: ClientStatus,
  machine: Machine,
): string[] {
  const state = silent ? 'it had a conversation that tersel never heard of' : (hearing ?? 'rules installed');
  const pauses = paused.flatMap((pause) => describePause(pause, ownCommand(machine)));
  const details = [policy, gaps.length > 0 && describeGaps(gaps), ...pauses].filter(Boolean);
  return [`  ${name} (${withTilde(root, machine.home)}): ${state}`, ...details.map((line) => `    ${line}`)];
}

function showStatus({ machine, terminal }: Invocation): number {
  const settings = loadSettings(machine);
  const mode = settings.defaultMode;
  const setBy = findSetting('defaultMode', machine.env, readLayers(machine))?.where;
  const { record } = loadRecord(machine);
  const version = record.installations.find(({ client }) => client === PROGRAM_ID)?.version ?? VERSION;
  const clients = clientStatuses(machine, record, readPauses(machine, settings));
  const hasErrors = checkErrors(machine, undefined).length > 0;
  const hasFaults = record.installations.some((one) => hasFailure(checkInstallation(machine, one, { record })));
  const tersel = ownCommand(machine);
  const data = clients.map(({ hearing: _words, ...client }) => client);
  terminal.report({ version, installed: clients.length > 0, mode, setBy, hasErrors, hasFaults, clients: data }, () => {
    if (clients.length === 0) return [`tersel is not installed for any client. To install it, run: ${tersel} install`];
    return [
      `tersel ${version} is ${mode}${setBy ? `, as set by ${withTilde(setBy, machine.home)}` : ''}.`,
      ...clients.flatMap((client) => describeClient(client, machine)),
      ...(mode === 'on' ? settingGaps(settings).map(({ message }) => message) : []),
      ...(hasFaults ? ['Something keeps tersel from working fully.'] : []),
      ...(hasErrors ? ['A hook met an error this week.'] : []),
      hasErrors || hasFaults
        ? `For the cause and the fix, run: ${tersel} doctor`
        : `To see what was saved, run: ${tersel} stats`,
    ];
  });
  return 0;
}

export const status: Subcommand = {
  name: 'status',
  about: 'Show whether tersel is on, where it is installed, and when it last heard from each client',
  flags: {},
  example: 'tersel status',
  run: showStatus,
};

/** Nothing but a hook can tell a model that the rules no longer apply. */
function describeUnswitched(machine: Machine): string[] {
  const clients = loadRecord(machine).record.installations.flatMap((one) => clientOf(one) ?? []);
  const names = new Set(clients.filter(({ dialect }) => !dialect).map(({ name }) => name));
  if (names.size === 0) return [];
  return [`The rules still apply in ${[...names].join(', ')}, where they come from a file. Uninstall to remove them.`];
}

function setMode({ machine, terminal, has }: Invocation, mode: Mode): number {
  const scope = has('project') ? 'project' : 'user';
  const unswitched = mode === 'off' ? describeUnswitched(machine) : [];
  const { data, lines } = runConfig(machine, ['set', 'defaultMode', mode], scope);
  const effective = loadSettings(machine).defaultMode;
  const warning = scope === 'user' ? otherSettingsWarning(machine) : undefined;
  const where = scope === 'project' ? ' in this project' : '';
  const outcome = `tersel is ${mode}${where}, in every conversation where you have not switched it yourself.`;
  terminal.report({ ...data, mode: effective, warning }, () => [
    ...(effective === mode ? [outcome, ...unswitched] : [...lines, `So tersel is still ${effective}.`]),
    ...(warning ? [`Warning: ${warning}`] : []),
  ]);
  return 0;
}

function switchTo(mode: Mode): Subcommand {
  return {
    name: mode,
    about: `Switch tersel ${mode} for all conversations`,
    flags: { project: { about: "Only in this project, by way of the project's settings file" } },
    example: `tersel ${mode}`,
    run: (invocation) => setMode(invocation, mode),
  };
}

export const on = switchTo('on');
export const off = switchTo('off');
