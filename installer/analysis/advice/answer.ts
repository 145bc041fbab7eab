import type { Machine } from '../../../hooks/platform/machine.ts';
import { readRecord } from '../../install/record/record.ts';
import { shareOf, sumOf, toMicroDollars } from '../figures.ts';
import type { Recording } from '../simulation/recording.ts';
import { type Replay, replayAll } from '../simulation/replay.ts';
import { amountOf, pairsOf, shareSaved } from '../simulation/saving.ts';
import { asRecorded, trialOf } from '../simulation/simulate.ts';
import { type Material, recordingReader } from '../simulation/sources.ts';
import { describePolicies } from '../spend/client.ts';
import type { Reading } from '../spend/paid.ts';
import type { ConversationSpend, Spend } from '../spend/spend.ts';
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
  defaultInstall: { dollarsSaved: number; saved: number; byClient: ClientSaving[] };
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
}

/** Returns a function that gives the share of a conversation's cost that is saved with each option, if it has that. */
function optionsTrial({ settings, filters }: Question): (recording: Recording) => Partial<Shares> {
  const always = trialOf({ ...settings, carry: 'always' }, filters);
  const optedIn = { ...trialOf(settings, filters), capabilities: { replacingIsOptIn: false } };
  return (recording) => {
    const { capabilities } = recording.client;
    const pairWith = pairsOf(recording);
    return {
      midTurn: capabilities?.carry === 'in-place' ? shareSaved([pairWith(always)]) : undefined,
      optIn: capabilities?.replacingIsOptIn ? shareSaved([pairWith(optedIn)]) : undefined,
    };
  };
}

function simulateSample(machine: Machine, question: Question): { replay: Replay; outcomes: Outcome[] } {
  const { sample, progress } = question;
  const read = recordingReader(machine, question);
  const tryOptions = optionsTrial(question);
  const tried: (Omit<Outcome, 'saved'> & Partial<Shares> & { weight: number })[] = [];
  function* recordings(): Generator<Recording> {
    for (const [at, sampled] of sample.entries()) {
      progress(at / sample.length);
      const recording = read(sampled.spend.conversation);
      if (!recording) continue;
      // The estimate counts in shares of a conversation's own cost, and what its subagents save comes on top.
      const weight = amountOf(asRecorded(recording)) / (amountOf(asRecorded({ ...recording, subagents: [] })) || 1);
      tried.push({ ...sampled, weight, parts: spendingOf(recording), ...tryOptions(recording) });
      yield recording;
    }
  }
  const replay = replayAll({ ...question, recordings: recordings() });
  const outcomes = tried.map((one, at) => {
    const { all = 0, defaults = 0 } = replay.each[at]?.saved ?? {};
    const { midTurn = all, optIn = all, weight } = one;
    const saved = { defaults: weight * defaults, midTurn: weight * (midTurn - all), optIn: weight * (optIn - all) };
    return { ...one, saved };
  });
  return { replay, outcomes };
}

export function answerFor(machine: Machine, question: Question): Answer {
  const { spend, each, sample, pricing } = question;
  const { replay, outcomes } = simulateSample(machine, question);
  const estimates = estimateByClient(each, outcomes);
  const sampled = sample.length < each.length;
  const saved = sumOf(estimates, (one) => one.saved.defaults);
  const installations = readRecord(machine, true).installations.filter(({ project }) => !project);
  const installed = estimates.filter(({ client }) => installations.some((one) => one.client === client.id));
  return {
    spend,
    defaultInstall: {
      dollarsSaved: toMicroDollars(saved),
      saved: shareOf(saved, spend.dollars),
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
