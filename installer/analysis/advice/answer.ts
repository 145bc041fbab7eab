import { carry } from '../../../hooks/levers/carry/lever.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { readRecord } from '../../install/record/record.ts';
import { shareOf, sumOf, toMicroDollars } from '../figures.ts';
import type { Recording } from '../simulation/recording.ts';
import { outlineOf } from '../simulation/recording.ts';
import { type Replay, replayAll } from '../simulation/replay.ts';
import { type Pair, pairsOf, rangeOf, type Saving } from '../simulation/saving.ts';
import { asRecorded, simulate, trialOf } from '../simulation/simulate.ts';
import { type Material, recordingReader } from '../simulation/sources.ts';
import { describePolicies } from '../spend/client.ts';
import type { Reading } from '../spend/paid.ts';
import type { ConversationSpend, Spend } from '../spend/spend.ts';
import type { Pricing } from '../spend/steps.ts';
import {
  type Cause,
  type ClientSaving,
  causesOf,
  clientSavingOf,
  estimateByClient,
  type Outcome,
  type Shares,
} from './estimate.ts';
import { type NextStep, nextStepsFor } from './next-steps.ts';
import type { Sampled } from './sample.ts';
import { spendingOf } from './spending.ts';

/** The fields of `Replay` are of the simulated conversations. Those that are added here are of them all. */
export interface Answer extends Replay {
  spend: Spend;
  spending: Cause[];
  /** Only some of the conversations were simulated. */
  sampled: boolean;
  defaultInstall: Pick<Saving, 'dollarsSaved' | 'saved' | 'range'> & { byClient: ClientSaving[] };
  /** The names of those of the clients that have tersel already. */
  installedIn: string[];
  /** What an organisation's policy on this machine takes away. The savings leave that out. */
  policies: string[];
  nextSteps: NextStep[];
}

export interface Question extends Omit<Material, 'recordings'>, Pick<Reading, 'warn' | 'progress'> {
  spend: Spend;
  each: readonly ConversationSpend[];
  sample: readonly Sampled[];
  /** Trying each lever alone takes as long again, and only the details show it. */
  isDetailed: boolean;
}

function simulateSample(machine: Machine, question: Question): { replay: Replay; outcomes: Outcome[] } {
  const { sample, settings, filters, progress, isDetailed } = question;
  const read = recordingReader(machine, question);
  const optedIn = { ...trialOf(settings, filters), capabilities: { replacingIsOptIn: false } };
  const origins = new WeakMap<Recording, Sampled>();
  function* recordings(): Generator<Recording> {
    for (const [at, sampled] of sample.entries()) {
      progress(at / sample.length);
      const recording = read(sampled.spend.conversation);
      if (!recording) continue;
      origins.set(recording, sampled);
      yield recording;
    }
  }
  const outcomes: Outcome[] = [];
  const visit = (recording: Recording, { all, defaults }: Record<'all' | 'defaults', Pair>): void => {
    // The estimate counts in shares of a conversation's own cost, and what its subagents save comes on top.
    const own = asRecorded({ ...recording, subagents: [] }).dollars || 1;
    const withOptIn = recording.client.capabilities?.replacingIsOptIn ? simulate(recording, optedIn) : all.simulated;
    const saved = { ...sharesOf(defaults, own), optIn: (all.simulated.dollars - withOptIn.dollars) / own };
    outcomes.push({ ...(origins.get(recording) as Sampled), parts: spendingOf(recording), saved });
  };
  return { replay: replayAll({ ...question, recordings: recordings() }, visit, isDetailed), outcomes };
}

function sharesOf({ recorded, simulated }: Pair, cost: number): Shares {
  return {
    defaults: (recorded.dollars - simulated.dollars) / cost,
    rereading: simulated.rereadingDollars / cost,
    optIn: 0,
  };
}

/** What carries save in a conversation by default, going by its outline alone. */
function forecast(machine: Machine, { conversation, own }: ConversationSpend, pricing: Pricing): Shares {
  const outline = outlineOf(conversation.id, own, { client: conversation.client.id, machine, pricing });
  const pair = pairsOf(outline)({ ...trialOf(), levers: [carry] });
  return sharesOf(pair, pair.recorded.dollars || 1);
}

export function answerFor(machine: Machine, question: Question): Answer {
  const { spend, each, sample, pricing } = question;
  const { replay, outcomes } = simulateSample(machine, question);
  const sampled = sample.length < each.length;
  const forecasts = new Map(sampled ? each.map((one) => [one, forecast(machine, one, pricing)]) : []);
  const estimates = estimateByClient(each, outcomes, forecasts);
  const saved = sumOf(estimates, (one) => one.saved.defaults);
  const installations = readRecord(machine, true).installations.filter(({ project }) => !project);
  const installed = estimates.filter(({ client }) => installations.some((one) => one.client === client.id));
  return {
    spend,
    defaultInstall: {
      dollarsSaved: toMicroDollars(saved),
      saved: shareOf(saved, spend.dollars),
      range: rangeOf(
        saved,
        sumOf(estimates, (one) => one.saved.rereading),
        spend.dollars,
      ),
      byClient: estimates.map((one) => clientSavingOf(one, sampled)),
    },
    spending: causesOf(estimates),
    nextSteps: nextStepsFor({ machine, estimates, installations, pricing, sampled }, spend.dollars),
    installedIn: installed.map(({ client }) => client.name),
    policies: describePolicies(
      machine,
      estimates.map(({ client }) => client.id),
    ),
    sampled,
    ...replay,
  };
}
