import { CLIENTS } from '../../../clients/registry.ts';
import { priceRequest, tokensOfStay } from '../../../hooks/billing/prices.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { ownCommand } from '../../cli/own-command.ts';
import type { Installation } from '../../install/record/record.ts';
import { trimProposals } from '../context/proposals.ts';
import { sumOf, toMicroDollars } from '../figures.ts';
import type { ConversationSpend } from '../spend/spend.ts';
import type { Pricing } from '../spend/steps.ts';
import type { ClientEstimate } from './estimate.ts';

export interface NextStep {
  /** What it would have saved in the same conversations. */
  dollars: number;
  action: string;
  command: string;
}

interface Situation {
  machine: Machine;
  estimates: readonly ClientEstimate[];
  installations: readonly Installation[];
  pricing: Pricing;
  sampled: boolean;
}

/** A step, with the arguments of each of its commands. */
interface Candidate extends Omit<NextStep, 'command'> {
  commands: string[][];
  /** The part of its dollars that an install alone would not give. */
  gain: number;
}

/** What a step adds in one client. */
interface Gain {
  estimate: ClientEstimate;
  dollars: number;
}

const MOST_STEPS = 3;
/** A step that saves less than this share of the spend is not worth the user's attention. */
const LEAST_SHARE = 0.001;
/** In a sample, an option that seems to save less than this share may well save nothing. */
const SAMPLING_NOISE = 0.01;
/** Finding what could be trimmed reads a month of transcripts, which is too much for a question about a few. */
const FEWEST_TO_TRIM = 5;
/** All of a heavy user's month would take longer to search than the rest of the answer takes to work out. */
const TRIM_BYTES = 300 * 2 ** 20;

export function listed(names: readonly string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');
}

const namesOf = (gains: readonly Gain[]): string => listed(gains.map(({ estimate }) => estimate.client.name));
const onlyFlag = (gains: readonly Gain[]): string[] => [
  '--only',
  gains.map(({ estimate }) => estimate.client.id).join(),
];

function lacksTersel({ installations }: Situation, { client }: ClientEstimate): boolean {
  return !installations.some((one) => one.client === client.id);
}

function install(situation: Situation): Candidate {
  const gains = situation.estimates
    .filter((estimate) => lacksTersel(situation, estimate) && CLIENTS.some(({ id }) => id === estimate.client.id))
    .map((estimate) => ({ estimate, dollars: estimate.saved.defaults }))
    .filter(({ dollars }) => dollars > 0);
  const dollars = sumOf(gains, (one) => one.dollars);
  return { dollars, gain: dollars, action: `Install tersel in ${namesOf(gains)}`, commands: [onlyFlag(gains)] };
}

/** A step that needs tersel includes the install where that is lacking, and with it what the install saves or costs. */
function withInstall(
  situation: Situation,
  gains: readonly Gain[],
  describe: (gaining: Gain[]) => { action: string; args: string[] },
): Candidate {
  const netOf = ({ estimate, dollars }: Gain): number =>
    dollars + (lacksTersel(situation, estimate) ? estimate.saved.defaults : 0);
  const gaining = gains.filter((one) => one.dollars > 0 && netOf(one) > 0);
  const lacking = gaining.filter(({ estimate }) => lacksTersel(situation, estimate));
  const { action, args } = describe(gaining);
  const sums = { dollars: sumOf(gaining, netOf), gain: sumOf(gaining, (one) => one.dollars) };
  if (lacking.length === 0)
    return { ...sums, action: action.replace(/^./, (first) => first.toUpperCase()), commands: [args] };
  return { ...sums, action: `Install, and ${action}`, commands: [onlyFlag(lacking), args] };
}

/** Where this step is also the install, it must earn back what the rules cost. */
function optIn(situation: Situation): Candidate[] {
  return situation.estimates.flatMap((estimate) => {
    const { client, saved } = estimate;
    const installation = situation.installations.find((one) => one.client === client.id);
    const option = CLIENTS.find(({ id }) => id === client.id)?.optIn?.option;
    if (!option || installation?.options?.includes(option)) return [];
    return {
      dollars: saved.optIn + (installation ? 0 : saved.defaults),
      gain: saved.optIn,
      action: `Let tersel shrink tool output in ${client.name}`,
      commands: [['--only', client.id, `--${option}`]],
    };
  });
}

function worthOfPrefix(
  tokens: number,
  { model, tier, cacheLifetime, timeline }: ConversationSpend,
  pricing: Pricing,
): number {
  const stay = tokensOfStay(tokens, timeline.flat().length, cacheLifetime);
  return priceRequest(stay, pricing.pricesFor(model, tier));
}

function trim(situation: Situation): Candidate {
  const { machine, estimates, pricing } = situation;
  const used = estimates.filter(({ spends }) => spends.length >= FEWEST_TO_TRIM);
  const gains = used.map((estimate) => {
    // A setting such as a compaction threshold takes nothing out of the prefix, so it cannot be priced here.
    const proposals = trimProposals(machine, [estimate.client.id], TRIM_BYTES).filter(({ kind }) => kind !== 'setting');
    const tokens = sumOf(proposals, (proposal) => proposal.tokens ?? 0);
    return { estimate, dollars: sumOf(estimate.spends, (spend) => worthOfPrefix(tokens, spend, pricing)) };
  });
  return withInstall(situation, gains, (gaining) => ({
    action: `review what ${namesOf(gaining)} could stop sending`,
    args: ['trim', ...onlyFlag(gaining)],
  }));
}

/** The steps that would have saved the most, best first. */
export function nextStepsFor(situation: Situation, spent: number): NextStep[] {
  const program = ownCommand(situation.machine);
  const noise = situation.sampled ? SAMPLING_NOISE * spent : 0;
  const options = optIn(situation).filter(({ gain }) => gain > noise);
  return [install(situation), trim(situation), ...options]
    .filter(({ dollars, gain }) => Math.min(dollars, gain) > LEAST_SHARE * spent)
    .sort((a, b) => b.dollars - a.dollars)
    .slice(0, MOST_STEPS)
    .map(({ dollars, action, commands }) => ({
      dollars: toMicroDollars(dollars),
      action,
      command: commands.map((args) => [program, ...args].join(' ')).join(' && '),
    }));
}
