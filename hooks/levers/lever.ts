import type { Tokens } from '../billing/request.ts';
import { CHARS_PER_TOKEN, estimateTokens } from '../compress/tokens.ts';
import type { Context, Outcome, ToolResult } from '../compress/types.ts';
import type { Capabilities } from '../conversation/capabilities.ts';
import type { LiveConversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import type { Event } from '../conversation/events.ts';
import type { ConversationState } from '../conversation/state.ts';
import type { Carry } from '../history/carry/text.ts';
import type { LedgerEntry, LedgerRecord } from '../ledger/entry.ts';
import type { SettingKey, Settings } from '../settings/schema.ts';

/** A lever is one way of saving. docs/architecture.md says how to add one. */

/** What a decision may depend on. Decisions are pure, so the caller looks these up. */
export interface Setup {
  settings: Settings;
  capabilities: Capabilities;
  conversation: ConversationState;
  /** Names the subagent whose event this is. */
  agent?: string;
  /** For a `tool-result`: the compressor, with the user's filters. */
  compress?: (result: ToolResult, context: Context) => Outcome;
  /** For a `carry`: the text that would replace the history. */
  draft?: Draft;
  /** For `choose-tools`: the client's tools that the user has not called lately. */
  idleTools?: string[];
  /** For `client-text`: the skills and agents that the user has used lately. */
  recentlyUsed?: string[];
}

export interface Draft extends Carry {
  /** The context of the first request and of the last, as the client logged them. */
  firstContext: number;
  lastContext: number;
  warning?: string;
}

/** What follows for the later requests, in estimated tokens. A live client brings this about itself, so only `replay` reads it. */
export interface Change {
  /** Added to the history, or if negative kept out of it. */
  historyTokens?: number;
  /** Added to the system prompt and the tools, or if negative kept out of them. */
  prefixTokens?: number;
  extraRequest?: ExtraRequest;
  /** For a `poll`: the request is not made. */
  dropsRequest?: boolean;
}

export interface ExtraRequest {
  /** New tokens that it writes to the cache. */
  written?: number;
  output: number;
  /** How likely it is to miss the cache. */
  missed?: number;
}

export interface Decision<State> {
  /** Absent if it stays as it was. */
  state?: State;
  effects?: Effects;
  records?: LedgerRecord[];
  change?: Change;
}

/** What one entry of the ledger is worth. */
export interface Credit {
  /** For the totals. The first is negative where a saving has a price, such as a request that it takes. */
  saved?: number;
  spent?: number;
  /** What the entry's own requests did not pay for, by kind. */
  tokens?: Partial<Tokens>;
  /** Kept out of the history from here on, so that one request does not write them and the rest do not read them. */
  historyTokens?: number;
}

export type Handler<Of = Event> = (conversation: LiveConversation, event: Of) => Effects | Promise<Effects>;

export interface Lever<State = unknown> {
  id: string;
  title: string;
  /** The events of the ledger that it is credited with. */
  events: readonly string[];
  credit(entry: LedgerEntry): Credit;
  /**
   * Lets it pause itself when it has lost money. The ledger must have `leastUses` recent entries of the event `use`, and
   * `setting` then counts as off. A lever that is a cost by design has none.
   */
  pause?: { setting: SettingKey; use: string; leastUses: number };
  /** For a row that shows the price of other levers: the id of the one whose pause an entry counts towards. */
  causedBy?(entry: LedgerEntry): string;
  /** Whether the settings ask for it, and the client allows it. Without this and `decide`, it is only counted. */
  isAvailable?(setup: Setup): boolean;
  decide?(state: State | undefined, event: Event, setup: Setup): Decision<State>;
  /** What `handle` calls for an event, after its own work. */
  on?: { [Type in Event['type']]?: Handler<Extract<Event, { type: Type }>> };
}

/** A record of some text that tersel has put into the context. */
export function costOf(event: string, text: string): LedgerRecord {
  // tersel's own prose is counted on every prompt, and its length says enough.
  const isOwnProse = event === 'rules' || event === 'reminder';
  const tokensAfter = isOwnProse ? Math.ceil(text.length / CHARS_PER_TOKEN.prose) : estimateTokens(text);
  return { event, charsBefore: 0, charsAfter: text.length, tokensBefore: 0, tokensAfter };
}

/** A record of one text that took another's place. */
export function changeOf(event: string, before: string, after: string): LedgerRecord {
  const tokens = { tokensBefore: estimateTokens(before), tokensAfter: estimateTokens(after) };
  return { event, charsBefore: before.length, charsAfter: after.length, ...tokens };
}

export function creditSaving({ tokensBefore, tokensAfter }: LedgerEntry): Credit {
  return { saved: tokensBefore - tokensAfter, historyTokens: tokensBefore - tokensAfter };
}

export function creditCost({ tokensBefore, tokensAfter }: LedgerEntry): Credit {
  return { spent: tokensAfter - tokensBefore, historyTokens: tokensBefore - tokensAfter };
}
