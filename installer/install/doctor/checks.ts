import { CLIENTS } from '../../../clients/registry.ts';
import { hasRules } from '../../../clients/shared/install/project-rules.ts';
import { posixQuote } from '../../../clients/shared/install/quote.ts';
import type { Client, Problem, Target } from '../../../clients/types.ts';
import { countBy, plural } from '../../../hooks/compress/shape.ts';
import { isTrusted, loadFilters, projectFilterFolder, readFilterFiles } from '../../../hooks/levers/output/filters.ts';
import { errorLogPath, readErrors } from '../../../hooks/platform/error-log.ts';
import { errorText } from '../../../hooks/platform/files.ts';
import { type Machine, repositoryRoot } from '../../../hooks/platform/machine.ts';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { describeWaiting, loadSettings, readLayers, unknownKeys } from '../../../hooks/settings/load.ts';
import { SCHEMA } from '../../../hooks/settings/schema.ts';
import { suggestion } from '../../cli/errors.ts';
import { installedCommand, ownCommand } from '../../cli/own-command.ts';
import { clientOf, programJob, refreshJob } from '../jobs/goals.ts';
import { makePlan } from '../plan/plan.ts';
import { projectFile, rulePaths, targetOf } from '../plan/targets.ts';
import type { ClientVersion } from '../program/client-version.ts';
import { isNewer } from '../program/newer-version.ts';
import { PROGRAM_ID, VERSION } from '../program/program.ts';
import { gapsOf, type Standing, settingGaps } from '../record/gaps.ts';
import { type Installation, type InstallRecord, recordPath } from '../record/record.ts';
import {
  checkFolder,
  checkOptIn,
  checkPolicy,
  checkSilence,
  checkVersion,
  editedFile,
  runProbe,
} from './client-checks.ts';
import { otherSettingsWarning } from './other-settings.ts';
import { describeHearing } from './silence.ts';

export interface Finding extends Standing {
  level: 'fail' | 'warn' | 'ok';
  client: string;
  message: string;
  /** One command that fixes it. */
  fix?: string;
}

const RECENT_MS = 7 * DAY_MS;

const repair = (machine: Machine): string => `${ownCommand(machine)} update`;

/** If the user's home and the repository both have a rule file, the client sends the rules twice. */
function secondCopy(client: Client, target: Target): Problem[] {
  // A plugin sees to it that there is one copy.
  if (client.dialect?.capabilities.rules === 'plugin') return [];
  const root = repositoryRoot(target.machine.cwd);
  const [own] = rulePaths(() => client.artifacts?.(target) ?? []);
  const [other] = root && own ? rulePaths(() => [projectFile(client, { ...target, root })]).filter(hasRules) : [];
  if (!other) return [];
  const message = `in this repository it reads the rules twice, from ${own} and ${other}`;
  const advice = client.dialect
    ? 'which takes its hooks away too. Or keep both, at that cost'
    : 'or keep both, at that cost';
  const fix = `${ownCommand(target.machine)} uninstall ${client.id}  # ${advice}`;
  return [{ level: 'warn', message, fix }];
}

const warning = (message: string, fix?: string): Finding => ({ level: 'warn', client: PROGRAM_ID, message, fix });

const failure = (message: string): Finding => ({ level: 'fail', client: PROGRAM_ID, message });

export function checkSettings(machine: Machine): Finding[] {
  try {
    const tersel = ownCommand(machine);
    const settings = loadSettings(machine);
    const layers = readLayers(machine);
    const unknown = layers.flatMap((layer) =>
      unknownKeys(layer).map((key) => {
        const advice = suggestion(key, Object.keys(SCHEMA)) ?? 'See: tersel config list';
        return warning(`${layer.path}: "${key}" is no setting. ${advice}`);
      }),
    );
    const filters = readFilterFiles(projectFilterFolder(machine));
    const untrusted = isTrusted(machine, filters) ? [] : filters;
    const waiting = [...describeWaiting(layers), ...untrusted.map(({ path }) => `${path} waits for "tersel trust".`)];
    const otherFile = otherSettingsWarning(machine);
    return [
      ...loadFilters(machine).problems.map((problem) => failure(`a filter is not in use: ${problem}`)),
      ...(otherFile ? [warning(otherFile)] : []),
      ...unknown,
      ...waiting.map((message) => warning(message, `${tersel} trust  # if you agree`)),
      // These are the user's choices, but they explain why nothing is saved.
      ...settingGaps(settings).map(({ message, key }) =>
        warning(message, `${tersel} config reset ${key}  # unless you want that`),
      ),
    ];
  } catch (error) {
    return [failure(errorText(error))];
  }
}

export function checkRecord(machine: Machine, recovered: Installation[]): Finding[] {
  if (recovered.length === 0) return [];
  const ids = [...new Set(recovered.map(({ client }) => client))].join(', ');
  return [warning(`${recordPath(machine)} does not list what was found on disk for: ${ids}`, repair(machine))];
}

export function checkErrors(machine: Machine, only: string | undefined): Finding[] {
  const recent = readErrors(machine).filter(
    ({ time, client }) => Date.now() - time < RECENT_MS && (only ?? client) === client,
  );
  const counts = countBy(recent.map(({ message }) => message));
  return [...counts].slice(-5).map(([message, count]) => ({
    level: 'fail',
    client: recent.findLast((one) => one.message === message)?.client ?? PROGRAM_ID,
    message: `a hook let the original through after an error (${plural(count, 'time')} this week): ${message}`,
    fix: `rm ${posixQuote(errorLogPath(machine))}  # once the cause is fixed`,
  }));
}

function findFaults(machine: Machine, record: InstallRecord, installation: Installation): Finding[] {
  const { client: id, version } = installation;
  const fail = (message: string): Finding => ({ level: 'fail', client: id, message, fix: repair(machine) });
  const job = id === PROGRAM_ID ? programJob(machine) : refreshJob(installation, machine);
  if (job.skip) return [{ level: 'warn', client: id, message: job.skip }];
  const goal = { ...job, artifacts: job.artifacts() };
  const { changes, notes, leftOut, leftOutside } = makePlan(machine, record, goal, false);
  // A launcher names the Node that installed it, so it may differ under another Node and still work.
  const stale = changes.filter(({ before, executable }) => !(before && executable));
  const staleFiles = stale.map(({ path, before }) => fail(`${path} ${before ? 'is out of date' : 'is missing'}`));
  const client = CLIENTS.find((one) => one.id === id);
  const target = targetOf(machine, installation);
  const inHome = installation.project ? undefined : client;
  const probes = inHome?.probes?.(target) ?? [];
  const problems = inHome ? [...(inHome.problems?.(target) ?? []), ...secondCopy(inHome, target)] : [];
  const otherVersion = fail(`version ${version} is installed, and this is ${VERSION}`);
  if (isNewer(version, VERSION)) otherVersion.fix = `${installedCommand(machine)} doctor`;
  return [
    ...(version === VERSION ? staleFiles : [otherVersion]),
    ...probes.flatMap((probe) => {
      const problem = runProbe(machine, probe);
      if (!problem) return [];
      const broken = fail(`the hook command ${probe.shown ?? probe.argv.map(posixQuote).join(' ')} fails: ${problem}`);
      // A plain update keeps a file that was changed.
      return editedFile(installation) ? { ...broken, fix: `${repair(machine)} --only ${id} --force` } : broken;
    }),
    ...problems.map((problem) => ({ ...problem, client: id })),
    ...[...notes, ...leftOut, ...leftOutside].map((message): Finding => ({ level: 'warn', client: id, message })),
  ];
}

export const hasFailure = (findings: Finding[]): boolean => findings.some(({ level }) => level === 'fail');

export interface Examination {
  record: InstallRecord;
  clientVersion?: ClientVersion;
  /** The installed program is damaged or out of date, so it may have left no sign of life. */
  programFails?: boolean;
}

function describeClient({ name }: Client, { version, standing, tested }: ClientVersion): string {
  return standing === 'patched' ? `${name} ${version} (tested on ${tested})` : `${name} ${version}`;
}

export function checkInstallation(machine: Machine, installation: Installation, examination: Examination): Finding[] {
  const { client: id, root, version } = installation;
  const { record, clientVersion, programFails } = examination;
  try {
    const faults = findFaults(machine, record, installation);
    const ok: Finding = { level: 'ok', client: id, message: `version ${version} in ${root}` };
    const client = clientOf(installation);
    if (!client) return hasFailure(faults) ? faults : [...faults, ok];

    const examined = { client, installation, target: targetOf(machine, installation), version: clientVersion };
    // A failure that has been found is the cause of any silence, and has a better fix.
    const silence = programFails || hasFailure(faults) ? [] : checkSilence(record, examined);
    const problems = [
      ...silence,
      ...checkPolicy(examined),
      ...checkFolder(record, examined),
      ...checkVersion(examined),
      ...checkOptIn(examined),
    ];
    const findings = [...faults, ...problems.map((problem) => ({ ...problem, client: id }))];
    if (hasFailure(findings)) return findings;
    const parts = [
      ok.message,
      clientVersion && describeClient(client, clientVersion),
      describeHearing(machine, client),
    ];
    const message = parts.filter(Boolean).join(', ');
    const gaps = gapsOf(client, examined.target, installation);
    return [...findings, { ...ok, message, clientVersion: clientVersion?.version, gaps }];
  } catch (error) {
    return [{ level: 'fail', client: id, message: errorText(error), fix: `${repair(machine)} --force` }];
  }
}
