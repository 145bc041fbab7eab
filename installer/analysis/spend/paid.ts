import { contextOf, type ModelRequest, NO_TOKENS, type Tokens } from '../../../hooks/billing/request.ts';
import { hashText } from '../../../hooks/compress/hash.ts';
import type { PastConversation } from './conversations.ts';
import { type Log, orPassOver, type Warn } from './logs.ts';
import type { Pricing } from './steps.ts';
import { sizeRecords, withWrites } from './steps.ts';

/** A request, less whatever of it has been counted before. */
export interface Paid extends ModelRequest {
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

/** It is an estimate where the transcript lacks the counts, which are then worked out from its text. */
function billedIn(log: Log, pricing: Pricing, warn: Warn): { requests: ModelRequest[]; isEstimate?: boolean } {
  const skipped: number[] = [];
  const billed = log.readBilled(skipped);
  if (skipped.length > 0) warn(damageIn(log, skipped));
  if (billed.length > 0) return { requests: billed };
  const transcript = log.open();
  const entries = [...transcript.records];
  const logged = transcript.requests.filter((one) => one !== undefined);
  if (logged.some(({ tokens }) => contextOf(tokens) > 0))
    return {
      requests: logged.map((one) => ({ ...one, tokens: withWrites(one.tokens, pricing.pricesFor(one.model)) })),
    };
  const { records } = sizeRecords(entries, { requests: transcript.requests, ...log.beside, pricing });
  const requests = records.flatMap((record) => record.requests);
  return { requests: requests.map((one) => ({ ...one, model: one.model ?? log.beside?.model })), isEstimate: true };
}

/** Returns a function that gives the tokens of a request which no copy of it has had, and whether it is the first. */
function trackCopies(): (client: string, request: ModelRequest) => { tokens: Tokens; isNew: boolean } {
  const outputs = new Map<string, number>();
  return (client, { ids, tokens }) => {
    // Some gateways give every reply the same id, so the size of the context is part of the key.
    const keys = ids.map((id) => hashText(`${client} ${id} ${contextOf(tokens)}`));
    const counted = keys.map((key) => outputs.get(key)).find((output) => output !== undefined);
    for (const key of keys) outputs.set(key, Math.max(counted ?? 0, tokens.output));
    if (counted === undefined) return { tokens, isNew: true };
    return { tokens: { ...NO_TOKENS, output: Math.max(0, tokens.output - counted) }, isNew: false };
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
  const uncounted = trackCopies();
  const done = new Set<Log>();
  let bytesRead = 0;

  const read = (log: Log | undefined): void => {
    if (!log || done.has(log)) return;
    done.add(log);
    // A fork's copies can bear the time of the fork, so they must be known from its parent.
    read(byId.get(`${log.client} ${log.forkedFrom}`));
    const conversation = owners.get(log);
    const { requests = [], isEstimate = false } =
      orPassOver(log.isNamed, warn, () => billedIn(log, pricing, warn)) ?? {};
    let contextBefore = 0;
    for (const request of requests) {
      const { tokens, isNew } = uncounted(log.client, request);
      const isSubagent = log.parent !== undefined || request.agent !== undefined;
      const context = contextOf(request.tokens);
      if (conversation && contextOf(tokens) + tokens.output > 0)
        visit({ ...request, tokens, conversation, isNew, isSubagent, isEstimate, context, contextBefore });
      if (!isSubagent) contextBefore = context || contextBefore;
    }
  };
  for (const log of owners.keys()) {
    progress(bytesRead / allBytes);
    read(log);
    bytesRead += log.bytes;
  }
}
