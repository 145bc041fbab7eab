import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import { contextKey, readLedger } from '../../../hooks/ledger/ledger.ts';
import type { Circumstances } from '../../../hooks/levers/worth.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { allows } from '../figures.ts';
import { conversationsOf, type PastConversation, type Selection } from '../spend/conversations.ts';
import type { Reading } from '../spend/paid.ts';
import { type ConversationSpend, requestsHolding, type Spend, spendOf } from '../spend/spend.ts';
import type { WindowOf } from '../spend/windows.ts';

/** `key` is what the ledger calls its main agent. */
type Matched = ConversationSpend & { key: string };

/** The conversations that the ledger has entries of, with what their transcripts say that they cost. */
export interface Matches {
  spend: Spend;
  conversations: PastConversation[];
  windowOf?: WindowOf;
  isSelected: (entry: LedgerEntry) => boolean;
  /** Nothing, if there is neither a transcript nor totals of it, or it was not read. */
  spendFor: (entry: LedgerEntry) => Matched | undefined;
}

/** A subagent's entries are under its own id in some clients, and under both ids in others. */
function keysOf({ client, id, subagents }: PastConversation): string[] {
  const ofSubagents = subagents.flatMap((log) => [contextKey(client.id, log.id), contextKey(client.id, id, log.id)]);
  return [contextKey(client.id, id), ...ofSubagents];
}

const keyOf = ({ conversation, context = '' }: LedgerEntry): string => conversation ?? context;

/** A transcript tells of the later requests only for the main agent. */
export function circumstancesOf({ context, time }: LedgerEntry, spend?: Matched): Circumstances {
  if (!spend) return {};
  const { model, tier, cacheLifetime, timeline, key } = spend;
  const isLogged = timeline.length > 0 && context === key;
  return { model, tier, cacheLifetime, reads: isLogged ? Math.max(0, requestsHolding(timeline, time) - 1) : undefined };
}

/** Reads the transcripts of the newest `limit` conversations that have a selected entry, or of all such. */
export function matchLedger(
  machine: Machine,
  selection: Selection,
  { limit, ...reading }: Reading & Pick<Matches, 'windowOf'> & { limit?: number },
): Matches {
  const { calendar, since, clients, projects, sessions } = selection;
  const all = conversationsOf(reading.logs);
  const byKey = new Map(all.flatMap((one) => keysOf(one).map((key) => [key, one] as const)));
  const isOfSession = (entry: LedgerEntry, start: string): boolean =>
    byKey.get(keyOf(entry))?.id.startsWith(start) ?? keyOf(entry) === contextKey(entry.client, start);
  const isSelected = (entry: LedgerEntry): boolean =>
    allows(clients, entry.client) &&
    allows(projects, entry.project) &&
    (since === undefined || calendar.dayOf(entry.time) >= since) &&
    (sessions.length === 0 || sessions.some((start) => isOfSession(entry, start)));

  const matched = new Set<PastConversation>();
  readLedger(machine, (entry) => {
    const conversation = byKey.get(keyOf(entry));
    if (!conversation || matched.has(conversation) || !isSelected(entry)) return;
    // The hook knew the project's root, which may have moved since.
    conversation.project = entry.project;
    matched.add(conversation);
  });
  const newest = all.filter((one) => matched.has(one)).slice(0, limit);
  const { spend, each } = spendOf(newest, selection, reading);
  const spends = new Map<PastConversation | undefined, Matched>();
  for (const one of each) {
    const { client, id } = one.conversation;
    spends.set(one.conversation, Object.assign(one, { key: contextKey(client.id, id) }));
  }
  const spendFor: Matches['spendFor'] = (entry) => spends.get(byKey.get(keyOf(entry)));
  return { spend, conversations: newest, windowOf: reading.windowOf, isSelected, spendFor };
}
