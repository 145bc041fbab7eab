import type { Prices } from '../../../hooks/billing/prices.ts';
import type { Pause } from '../../../hooks/levers/pauses.ts';
import type { Grouping } from '../spend/groups.ts';
import type { Spend } from '../spend/spend.ts';

export interface Row {
  name: string;
  calls: number;
  rereads: number;
  /** By replacing output, net of the markers, and by carries and deferred tools, net of what those cost. */
  tokensSaved: number;
  tokensSpent: number;
  netTokensSaved: number;
}

export interface PricedRow extends Row {
  dollarsSaved: number;
  /** It is null where no transcript tells. */
  dollarsSpent: number | null;
}

export interface LeverRow {
  lever: string;
  netTokensSaved: number;
  dollarsSaved: number;
}

export interface Reread {
  reducer: string;
  /** The saved originals that it had a part in, and how often one of those was read back. */
  originals: number;
  rereads: number;
  tokens: number;
}

export interface Carries {
  count: number;
  /** The requests that followed them, and the tokens that those did not have to hold. */
  requests: number;
  tokensNotSent: number;
  tokensRewritten: number;
  /** The requests that read a history file, and their contexts. What they read counts as a re-read. */
  lookUps: number;
  lookUpTokens: number;
  /** The requests that only fetched folded files and commands again, and the tokens of those and of what came back. */
  refetchRequests: number;
  refetchTokens: number;
  /** Both are net of the rewrites, the look-ups and the refetches. */
  tokensSaved: number;
  dollars: number;
  /** The models that got the flat prices, because the price table does not have them. */
  unknownModels: string[];
}

export interface Deferred {
  /** The requests that were sent without some tools' definitions, and those tokens, net of the tools' names. */
  requests: number;
  tokensNotSent: number;
  /** The extra requests that loaded one of those tools, and their tokens. */
  loads: number;
  loadTokens: number;
  /** Both are net of the loads. */
  tokensSaved: number;
  dollars: number;
}

export interface Estimate {
  /** The carries and the deferred tools included. The other fields are of the rest. */
  dollars: number;
  /** Net tokens that were not written to the cache, and that later requests did not read from it. */
  cacheWriteTokens: number;
  cacheReadTokens: number;
  /** Of the entries whose model is not known. */
  prices: Prices;
}

export interface Report {
  calls: number;
  charsBefore: number;
  charsAfter: number;
  charsSaved: number;
  tokensSaved: number;
  carries: Carries;
  deferred: Deferred;
  tokensSpent: Record<keyof typeof COST_NAMES, number>;
  netTokensSaved: number;
  /** The levers that have lost money in a selected client. */
  paused: Pause[];
  damagedLines: number;
  since: string | null;
  timezone: string;
  estimate: Estimate;
  /** Of the conversations in the ledger whose transcripts or totals were found. */
  spend: Spend;
  /** What was saved in those conversations, and its share of what they would have cost without tersel. */
  ofSpend: { dollarsSaved: number; saved: number };
  byLever: LeverRow[];
  byDay: PricedRow[];
  byWeek: PricedRow[];
  byMonth: PricedRow[];
  /** Empty unless asked for. */
  byWindow: PricedRow[];
  byClient: PricedRow[];
  byProject: PricedRow[];
  byModel: PricedRow[];
  byConversation: PricedRow[];
  byCommand: Row[];
  rereads: Reread[];
}

export const COST_NAMES = {
  rules: 'rules',
  tools: 'tool definitions',
  reminder: 'reminders',
  reread: 're-reads',
  nudge: 'nudges',
  memory: 'memory',
};

export function groupsOf(report: Report): Record<Grouping, PricedRow[]> {
  return {
    day: report.byDay,
    week: report.byWeek,
    month: report.byMonth,
    window: report.byWindow,
    model: report.byModel,
    project: report.byProject,
    conversation: report.byConversation,
    client: report.byClient,
  };
}
