import { CLIENTS } from '../../../clients/registry.ts';
import type { OptIn } from '../../../clients/types.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import type { Invocation } from '../../cli/command.ts';
import { askYesNo, canAsk } from '../../cli/question.ts';
import { targetOf } from '../plan/targets.ts';
import { readDeclined, writeDeclined } from '../record/declined.ts';
import { missingOptIn } from '../record/gaps.ts';
import { clientOf } from './goals.ts';
import type { Job } from './run-jobs.ts';

/** On a terminal the installer offers a client's opt-in, once. */

function optInFor(machine: Machine, job: Job): OptIn | undefined {
  const client = job.skip ? undefined : clientOf(job);
  try {
    return client && missingOptIn(client, targetOf(machine, job));
  } catch {
    // The job meets the same damaged file, and reports it.
    return undefined;
  }
}

/** Returns the invocation as if each answer had been given as a flag. */
export async function offerOptIns(invocation: Invocation, jobs: () => Job[]): Promise<Invocation> {
  if (!canAsk(invocation)) return invocation;
  const { machine, has } = invocation;
  const refused = readDeclined(machine, 'options');
  const answers: string[] = [];
  // A client that has the option and still lacks its effect has a setting of the user's in the way.
  const open = jobs().flatMap((job) => {
    const optIn = optInFor(machine, job);
    return optIn && !job.options?.includes(optIn.option) ? [optIn] : [];
  });
  for (const { option, without, trade, question } of new Set(open)) {
    if (refused.includes(option) || has(`no-${option}`)) continue;
    const answer = await askYesNo(`${without}\n${trade}\n${question}`);
    if (answer !== undefined) answers.push(answer ? option : `no-${option}`);
  }
  return { ...invocation, has: (flag) => has(flag) || answers.includes(flag) };
}

/** An opt-in that was refused, at the question or with its `--no-` flag, is not offered again. */
export function rememberRefusals({ machine, has }: Invocation): void {
  const options = CLIENTS.flatMap(({ optIn }) => optIn?.option ?? []);
  const refused = options.filter((option) => has(`no-${option}`));
  if (refused.length > 0 && !has('dry-run'))
    writeDeclined(machine, [...readDeclined(machine, 'options'), ...refused], 'options');
}
