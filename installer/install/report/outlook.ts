import type { Client, Target } from '../../../clients/types.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { lastingSettings } from '../../../hooks/settings/load.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import type { Invocation } from '../../cli/command.ts';
import { installedCommand, ownCommand } from '../../cli/own-command.ts';
import { clientOf } from '../jobs/goals.ts';
import type { JobResult } from '../jobs/run-jobs.ts';
import { targetOf } from '../plan/targets.ts';
import { describeTooOld, describeUntested, findVersion } from '../program/client-version.ts';
import { PROGRAM_ID } from '../program/program.ts';
import {
  asAllowed,
  carriesByItself,
  defersTools,
  describeGaps,
  gapsOf,
  missingOptIn,
  policyNotice,
  settingGaps,
} from '../record/gaps.ts';

/** What the install summary says of each client: what will happen by itself, and what will not. */

/** The clients are asked side by side, so this is all that an install can be made to wait. */
const VERSION_TIMEOUT_MS = 3000;

function unaskedEffects(client: Client, target: Target, settings: Settings, tersel: string): string[] {
  if (settings.defaultMode === 'off') return [];
  const effects: string[] = [];
  if (carriesByItself(client, settings)) {
    effects.push(
      'Long conversations will be carried: old tool output leaves the context, and the model can still search it.',
      `  To be asked instead, run: ${tersel} config set carry suggest`,
    );
  }
  if (defersTools(client, target, settings)) {
    effects.push(
      'Large tools that you seldom use will be deferred: the model sees their names, and loads one when it needs it.',
      `  To keep them in every request, run: ${tersel} config set deferTools false`,
    );
  }
  return effects;
}

async function outlookOf(machine: Machine, result: JobResult, tersel: string): Promise<Partial<JobResult>> {
  const { installation } = result;
  if (!installation) return {};
  const settings = lastingSettings(machine);
  if (result.client === PROGRAM_ID) return { outlook: settingGaps(settings).map(({ message }) => message) };
  const client = clientOf(installation);
  if (!client) return {};
  const version = await findVersion(client, machine, VERSION_TIMEOUT_MS);
  const untested = version?.standing === 'untested' ? describeUntested(client, version) : undefined;
  const tooOld = describeTooOld(client, version);
  const target = targetOf(machine, installation);
  const gaps = gapsOf(client, target, installation);
  const optIn = missingOptIn(client, target);
  return {
    clientVersion: version?.version,
    notes: [
      ...result.notes,
      ...(untested ? [`${untested} After a conversation, run: ${tersel} doctor`] : []),
      ...(tooOld ? [`${tooOld} For the fix, run: ${tersel} doctor`] : []),
    ],
    gaps,
    outlook: [
      ...(result.status === 'unchanged' ? [] : unaskedEffects(asAllowed(client, target), target, settings, tersel)),
      ...[policyNotice(client, target) ?? []].flat(),
      ...(gaps.length > 0 ? [describeGaps(gaps)] : []),
      ...(optIn ? [optIn.without, `${optIn.trade} To have that, run: ${tersel} install --${optIn.option}`] : []),
    ],
  };
}

export function withOutlook({ machine, has }: Invocation, results: JobResult[]): Promise<JobResult[]> {
  const tersel = has('dry-run') ? ownCommand(machine) : installedCommand(machine);
  return Promise.all(
    results.map(async (result) => {
      // The files are written by now, so damaged settings must not hide the account of them. `doctor` reports those.
      const outlook = await outlookOf(machine, result, tersel).catch(() => ({}));
      return { ...result, ...outlook };
    }),
  );
}
