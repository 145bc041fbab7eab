import { priceRequest } from '../../../hooks/billing/prices.ts';
import { parseCommand } from '../../../hooks/compress/command/parse.ts';
import { isFileView } from '../../../hooks/compress/command/view.ts';
import { asText } from '../../../hooks/values.ts';
import type { Recording, Step } from '../simulation/recording.ts';
import type { PricedRequest } from '../spend/steps.ts';

/** Tokens or dollars, by what they were for. */
export type Parts = Map<string, number>;

export const OLD_THINKING = 'old thinking';
export const PREFIX = 'system prompt and tools';

/** For each cost that a user can do something about, what brings it about. */
export const CAUSES: Record<string, string> = {
  [PREFIX]: 'tools, skills and memory files, sent with each request',
  'files read': 'whole files, sent again with each later request',
  'shell output': 'long logs, sent again with each later request',
  'search results': 'broad searches, sent again with each later request',
  'web pages': 'fetched pages, sent again with each later request',
  'MCP results': "servers' answers, sent again with each later request",
  'new thinking': 'grows with the reasoning effort that you set',
  [OLD_THINKING]: 'earlier reasoning, kept until a compaction or a carry',
  'cache misses': 'a pause that outlasts the cache, or a new model or tools',
  subagents: 'each starts with its own prompt and reads files anew',
};

const OUTPUTS = new Map([
  ['shell', 'shell output'],
  ['read', 'files read'],
  ['search', 'search results'],
  ['web', 'web pages'],
  ['mcp', 'MCP results'],
  ['agent', "subagents' reports"],
]);

function givenAs({ entry }: Step): string {
  if (entry.role === 'user') return 'prompts';
  if (entry.role !== 'tool') return 'notes and summaries';
  const viewed = entry.kind === 'shell' && isFileView(parseCommand(asText(entry.command)));
  return OUTPUTS.get(viewed ? 'read' : asText(entry.kind)) ?? 'other tool results';
}

export function totalOf(parts: Parts): number {
  return [...parts.values()].reduce((sum, amount) => sum + amount, 0);
}

export function addPart(parts: Parts, name: string, amount: number): void {
  if (amount > 0) parts.set(name, (parts.get(name) ?? 0) + amount);
}

export function addParts(parts: Parts, more: Parts, times = 1): void {
  for (const [name, amount] of more) addPart(parts, name, amount * times);
}

function shrinkTo(parts: Parts, size: number): void {
  const total = totalOf(parts);
  if (total > size) for (const [name, amount] of parts) parts.set(name, (amount * Math.max(0, size)) / total);
}

/** What the context is made of, in the vendor's tokens. */
interface Context {
  /** The history that the last request held, and what has come since. */
  held: Parts;
  added: Parts;
  /** What the last request wrote that its records do not show. */
  thinking: number;
}

/** Makes the parts add up to the history that the request was logged with. */
function reconcile({ held, added, thinking }: Context, history: number): void {
  const unexplained = history - totalOf(held) - totalOf(added);
  // Thinking counts as kept only as far as the context has grown by more than the records explain.
  const kept = Math.min(unexplained, thinking);
  addPart(added, OLD_THINKING, kept);
  addPart(added, 'reminders and framing', unexplained - kept);
  if (history < totalOf(held)) {
    // Where a client has dropped something without saying what, its old thinking is taken to go first.
    held.set(OLD_THINKING, Math.max(0, (held.get(OLD_THINKING) ?? 0) + unexplained));
    shrinkTo(held, history - totalOf(added));
  }
  shrinkTo(added, history - totalOf(held));
}

/** Charges a request's input, as if its cache had not missed. */
function chargeInput(
  costs: Parts,
  { held, added }: Context,
  request: PricedRequest,
  prefix: number,
  isFirst: boolean,
): void {
  const { context, tokens, prices } = request;
  const fresh = totalOf(added) + (isFirst ? prefix : 0);
  const uncached = context - tokens.cacheRead;
  const read = priceRequest({ cacheRead: 1 }, prices);
  const aboveRead = priceRequest({ ...tokens, cacheRead: -uncached, output: 0 }, prices);
  const write = read + aboveRead / Math.max(1, fresh, uncached);
  addPart(costs, PREFIX, prefix * (isFirst ? write : read));
  addParts(costs, held, read);
  addParts(costs, added, write);
}

/** Charges a request's output, and returns the tokens of it that were thinking. */
function chargeOutput(costs: Parts, written: Parts, { tokens: { output }, prices }: PricedRequest): number {
  shrinkTo(written, output);
  const thinking = output - totalOf(written);
  addParts(costs, written, priceRequest({ output: 1 }, prices));
  addPart(costs, 'new thinking', priceRequest({ output: thinking }, prices));
  return thinking;
}

/**
 * The weight of each kind of content in a conversation's cost, cache misses aside. Each kind is charged for being
 * written, and for every request that had it in context.
 */
export function spendingOf({ steps, base, scale }: Recording): Parts {
  const costs: Parts = new Map();
  const context: Context = { held: new Map(), added: new Map(), thinking: 0 };
  const written: Parts = new Map();
  let last: PricedRequest | undefined;
  for (const step of steps) {
    if (step.entry.role === 'compact') Object.assign(context, { held: new Map(), added: new Map() });
    for (const request of step.requests) {
      const prefix = Math.min(base, request.context);
      context.thinking = last ? chargeOutput(costs, written, last) : 0;
      written.clear();
      reconcile(context, request.context - prefix);
      chargeInput(costs, context, request, prefix, !last);
      addParts(context.held, context.added);
      context.added.clear();
      last = request;
    }
    const writtenAs = step.entry.role === 'tool' ? 'tool calls and edits' : 'replies';
    addPart(written, writtenAs, scale * step.writtenTokens);
    addPart(context.added, writtenAs, scale * step.writtenTokens);
    addPart(context.added, givenAs(step), scale * step.givenTokens);
  }
  if (last) chargeOutput(costs, written, last);
  return costs;
}
