import type { Machine } from '../../hooks/platform/machine.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import {
  checkErrors,
  checkInstallation,
  checkRecord,
  checkSettings,
  type Examination,
  type Finding,
  hasFailure,
} from '../install/doctor/checks.ts';
import { clientOf } from '../install/jobs/goals.ts';
import { findVersion } from '../install/program/client-version.ts';
import { PROGRAM_ID } from '../install/program/program.ts';
import { loadRecord } from '../install/recognise/load.ts';
import { describeGaps } from '../install/record/gaps.ts';
import type { Installation } from '../install/record/record.ts';
import { clientById } from '../install/record/selection.ts';

const STYLES = { fail: 'red', warn: 'yellow', ok: 'green' } as const;

const VERSION_TIMEOUT_MS = 10_000;

/** Users of similar tools type these, and every check here is about the hooks anyway. */
const EVERYTHING = ['hooks', 'all'];

async function checkClients(machine: Machine, installed: Installation[], examination: Examination): Promise<Finding[]> {
  // The clients are asked side by side. The probes come afterwards, since they would use up the time for an answer.
  const versions = await Promise.all(
    installed.map(clientOf).map((client) => client && findVersion(client, machine, VERSION_TIMEOUT_MS)),
  );
  return installed.flatMap((one, at) =>
    checkInstallation(machine, one, { ...examination, clientVersion: versions[at] }),
  );
}

async function run({ machine, terminal, operands: [named = 'all'] }: Invocation): Promise<number> {
  const only = EVERYTHING.includes(named) ? undefined : clientById(named).id;
  const { record, recovered } = loadRecord(machine);
  const ofProgram = record.installations
    .filter(({ client }) => client === PROGRAM_ID)
    .flatMap((installation) => checkInstallation(machine, installation, { record }));
  const installed = record.installations.filter(({ client }) => client !== PROGRAM_ID && (only ?? client) === client);
  const all = [
    ...checkSettings(machine),
    ...checkRecord(machine, recovered),
    ...ofProgram,
    ...(await checkClients(machine, installed, { record, programFails: hasFailure(ofProgram) })),
    ...checkErrors(machine, only),
  ];
  const findings = Object.keys(STYLES).flatMap((level) => all.filter((finding) => finding.level === level));
  const ok = !hasFailure(findings);
  terminal.report({ ok, findings }, () => [
    ...findings.flatMap(({ level, client, message, fix, gaps }) => [
      `${terminal.paint(STYLES[level], level.padEnd(4))} ${client}: ${message}`,
      ...(gaps?.length ? [`     ${describeGaps(gaps)}`] : []),
      ...(fix ? [`     fix: ${fix}`] : []),
    ]),
    ...(installed.length === 0 ? [`tersel is not installed for ${only ?? 'any client'}.`] : []),
  ]);
  return ok ? 0 : 1;
}

export const doctor: Subcommand = {
  name: 'doctor',
  aliases: ['check'],
  about: 'Check that each client loads tersel, and report what is wrong',
  operands: '[id]',
  maxOperands: 1,
  flags: {},
  example: 'tersel doctor',
  run,
};
