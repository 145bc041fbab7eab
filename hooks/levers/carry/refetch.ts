import { contextOf } from '../../billing/request.ts';
import { originalNamed } from '../../compress/eligible.ts';
import type { ToolKind } from '../../compress/types.ts';
import type { LiveConversation } from '../../conversation/conversation.ts';
import type { ContextUse } from '../../conversation/events.ts';
import { heldUnder, standingCarries, startOfContext, tokensOf } from '../../history/carry/records.ts';
import { touchedBy } from '../../history/digest/touched.ts';
import type { Entry, Transcript } from '../../history/model.ts';
import { entryText, shownText, subjectOf } from '../../history/text.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { reviewSoon } from '../pauses.ts';
import { readAccount, updateAccount } from './account.ts';
import { openWhole } from './pack.ts';
import { compactionLimit } from './policy.ts';

/** Charges a carry for what it folded and the agent then fetched again. */

const FETCHING: (ToolKind | undefined)[] = ['read', 'shell', 'search', 'web', 'mcp'];
/** A shorter result may equal an earlier one by chance. */
const MIN_CHARS = 200;
/** What a view or a search puts before a line, such as `  12→` or `src/a.ts:12:`. */
const ADDRESS = /^(?:[\w./-]{1,200}:)? {0,8}\d{1,7}[→\t:|]/;

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.replace(ADDRESS, '').trim());

const charsOf = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length, 0);

/** The calls since the last carry whose results are mostly lines that it folded, and that had not come back since. */
export function findRefetches(entries: readonly Entry[]): Set<Entry> {
  const { carry, from } = heldUnder(entries, standingCarries(entries).at(-1));
  const before = entries.slice(startOfContext(entries), from);
  const folded = new Set(before.flatMap((entry) => linesOf(entryText({ ...entry, output: shownText(entry) }))));
  for (const line of linesOf(carry ?? '')) folded.delete(line);

  const refetches = new Set<Entry>();
  let hasEdited = false;
  for (const entry of entries.slice(from).filter(({ role }) => role === 'tool')) {
    const { changed, read } = touchedBy(entry);
    hasEdited ||= changed.length > 0;
    const lines = linesOf(shownText(entry));
    const returned = charsOf(lines.filter((line) => folded.has(line)));
    for (const line of lines) folded.delete(line);
    // After an edit the tests or the build would have run again anyway.
    const isCheck = hasEdited && entry.kind === 'shell' && read.length === 0;
    // A look-up in the history file is charged when it is made.
    if (!FETCHING.includes(entry.kind) || isCheck || originalNamed(subjectOf(entry))) continue;
    if (returned >= Math.max(MIN_CHARS, charsOf(lines) / 2)) refetches.add(entry);
  }
  return refetches;
}

/** The requests that made these records have been credited with all of `removedTokens`, so this takes some back. */
function chargeFor(
  records: readonly Entry[],
  refetches: Set<Entry>,
  { requests }: Transcript,
  uncarried: (context: number) => number,
): Required<Pick<LedgerRecord, 'tokensAfter' | 'requests' | 'requestTokens' | 'outputTokens'>> {
  const charge = { tokensAfter: 0, requests: 0, requestTokens: 0, outputTokens: 0 };
  for (const req of new Set(records.flatMap((entry) => entry.req ?? []))) {
    const tokens = requests[req]?.tokens;
    const context = tokens ? contextOf(tokens) : 0;
    const calls = records.filter((entry) => entry.req === req && entry.role === 'tool');
    const repeated = calls.filter((call) => refetches.has(call));
    if (repeated.length > 0 && repeated.length === calls.length) {
      charge.requests++;
      charge.requestTokens += Math.max(context, uncarried(context));
      charge.outputTokens += tokens?.output ?? 0;
    } else charge.requestTokens += uncarried(context) - uncarried(context - charge.tokensAfter);
    for (const call of repeated) charge.tokensAfter += tokensOf(call);
  }
  return charge;
}

/** Looks at the records that are new since its last look. */
export async function chargeRefetches(conversation: LiveConversation, context: ContextUse): Promise<void> {
  const transcript = await openWhole(conversation);
  if (!transcript) return;
  const entries = [...transcript.records];
  const { removedTokens, contexts, checked, model } = readAccount(conversation);
  const records = entries.slice(checked?.records ?? standingCarries(entries).at(-1));
  const uncarried = (tokens: number): number => Math.min(compactionLimit(context.window), tokens + removedTokens);
  const charge = chargeFor(records, findRefetches(entries), transcript, uncarried);
  updateAccount(conversation, {
    // What is back in the context is no longer credited to later requests.
    removedTokens: Math.max(0, removedTokens - charge.tokensAfter),
    checked: { records: entries.length, requests: contexts.length },
  });
  if (charge.tokensAfter === 0) return;
  const sizes = { charsBefore: 0, charsAfter: 0, tokensBefore: 0, ...charge };
  recordInLedger(conversation, { event: 'refetch', ...sizes, model, cacheLifetime: context.cacheLifetime });
  reviewSoon(conversation.machine);
}
