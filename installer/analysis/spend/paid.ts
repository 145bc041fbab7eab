import { contextOf, type ModelRequest, NO_TOKENS, type Tokens } from '../../../hooks/billing/request.ts';
import type { PastConversation } from './conversations.ts';
import { type Log, orPassOver, type Warn } from './logs.ts';
import { type Pricing, withWrites } from './steps.ts';

/** A request, less whatever of it has been counted before. */
export interface Paid {
  request: ModelRequest;
  tokens: Tokens;
  conversation: PastConversation;
  /** False for the rest of a request whose first copy had only a part of its output. */
  isNew: boolean;
  isSubagent: boolean;
  isEstimate: boolean;
  /** Of the whole request. */
  context: number;
  /** The context of the conversation's request before this one. */
  contextBefore: number;
}

export interface Reading {
  /** Every transcript that is known, since a fork's parent need not be among the chosen conversations. */
  logs: readonly Log[];
  pricing: Pricing;
  warn: Warn;
  /** Is told the share of the bytes that has been read. */
  progress: (share: number) => void;
}

export function damageIn({ name }: Log, skipped: readonly number[]): string {
  return `${name}: left out ${skipped.length} damaged line(s), from line ${skipped[0]}.`;
}

/** Returns a function that answers with the most output that a copy of the request had, if there was one. */
function trackCopies(): (request: ModelRequest) => number | undefined {
  const outputs = new Map<string, number>();
  return ({ ids, tokens }) => {
    let counted: number | undefined;
    for (const id of ids) counted ??= outputs.get(id);
    for (const id of ids) outputs.set(id, Math.max(counted ?? 0, tokens.output));
    return counted;
  };
}

/** Visits each request once, and holds one transcript at a time. A copy belongs to the oldest conversation that has it. */
export function visitPaid(
  conversations: readonly PastConversation[],
  reading: Reading,
  visit: (paid: Paid) => void,
): void {
  const { logs, pricing, warn, progress } = reading;
  const oldestFirst = [...conversations].sort((a, b) => a.time - b.time);
  const owners = new Map(oldestFirst.flatMap((one) => [one.main, ...one.subagents].map((log) => [log, one] as const)));
  const byId = new Map(logs.map((log) => [`${log.client} ${log.id}`, log]));
  const allBytes = [...owners.keys()].reduce((sum, { bytes }) => sum + bytes, 0);
  const countedOutput = trackCopies();
  const done = new Set<Log>();
  let bytesRead = 0;

  const read = (log: Log | undefined): void => {
    if (!log || done.has(log)) return;
    done.add(log);
    // A fork's copies can bear the time of the fork, so they must be known from its parent.
    read(byId.get(`${log.client} ${log.forkedFrom}`));
    const conversation = owners.get(log);
    const usage = orPassOver(log.isNamed, warn, () => log.readUsage(pricing.isFlat));
    if (!usage) return;
    if (usage.skipped.length > 0) warn(damageIn(log, usage.skipped));
    const isEstimate = usage.basis === 'estimate';
    let contextBefore = 0;
    for (const request of usage.requests) {
      const context = contextOf(request.tokens);
      const counted = countedOutput(request);
      const isNew = counted === undefined;
      let tokens = request.tokens;
      if (!isNew) tokens = { ...NO_TOKENS, output: Math.max(0, tokens.output - counted) };
      else if (usage.basis !== 'billed') tokens = withWrites(tokens, pricing.pricesFor(request.model));
      const isSubagent = log.parent !== undefined || request.agent !== undefined;
      if (conversation && contextOf(tokens) + tokens.output > 0)
        visit({ request, tokens, conversation, isNew, isSubagent, isEstimate, context, contextBefore });
      if (!isSubagent) contextBefore = context || contextBefore;
    }
  };
  for (const log of owners.keys()) {
    progress(bytesRead / allBytes);
    read(log);
    bytesRead += log.bytes;
  }
}
