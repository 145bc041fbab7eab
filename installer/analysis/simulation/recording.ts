import { isPoll, reachesCompressor } from '../../../clients/shared/find-tool.ts';
import { contextOf, type ModelRequest } from '../../../hooks/billing/request.ts';
import type { PollEvent } from '../../../hooks/conversation/events.ts';
import { type Entry, hasFailed, type Transcript } from '../../../hooks/history/model.ts';
import { wordsOf } from '../../../hooks/history/user-text.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { asText } from '../../../hooks/values.ts';
import { clientNamed, type RecordedClient, withModel, withPolicy } from '../spend/client.ts';
import { FLAT_PRICING, type PricedRequest, type RequestLog, type SizedRecord, sizeRecords } from '../spend/steps.ts';
import { factsIn, isName, quotedLines, withoutColour } from './facts.ts';

/** A fact that the agent wrote, and the latest earlier record that held it. */
export interface Need {
  fact: string;
  holder: Step;
}

/** A record, with what the simulations need to know about it. */
export interface Step extends SizedRecord {
  /** The user typed this. */
  prompt: boolean;
  /** The client's hook would have passed this record's output to the compressor. */
  shrinkable: boolean;
  /** The facts that first appeared in this output, and that the agent wrote within a few requests. */
  used: string[];
  needs: Need[];
  /** Its request did nothing but ask after a running command. */
  poll?: PollEvent;
}

export interface Recording extends Pick<Transcript, 'cwd' | 'isHeadless' | 'window' | 'clientTexts'> {
  name: string;
  client: RecordedClient;
  steps: Step[];
  /** The context that is there before any record: the system prompt and the tools' definitions. */
  base: number;
  /** The tools that its transcript shows in every request, beside a tool search, and that the user has not called lately. */
  idleTools: string[];
  recentlyUsed?: string[];
  /** The vendor's tokens for each estimated one. */
  scale: number;
  /** Whether the sizes of the requests are the vendor's, and not estimates. */
  logged: boolean;
  /** The flat bill model applies. */
  isFlat: boolean;
  /** It has only the requests, and no text. */
  isOutline?: boolean;
  /** Those of its subagents that have transcripts of their own. */
  subagents: Recording[];
}

const USED_WITHIN_REQUESTS = 5;

/** Only a large result shows the tokenizer, and not the framing around it. */
const MIN_SAMPLE_TOKENS = 1000;
/** A single one may have come with an image, or with text that the transcript does not hold. */
const MIN_SAMPLES = 2;
const MIN_SCALE = 0.7;
const MAX_SCALE = 1.8;

/** Compares the growth of the logged context with the estimated size of the results that caused it. */
function measureScale(steps: readonly Step[]): number {
  const ratios: number[] = [];
  let previous: PricedRequest | undefined;
  let results = 0;
  for (const { entry, requests, givenTokens } of steps) {
    for (const request of requests) {
      if (
        previous &&
        results > Math.max(MIN_SAMPLE_TOKENS, 2 * previous.tokens.output) &&
        request.context > previous.context
      )
        ratios.push((request.context - previous.context - previous.tokens.output) / results);
      previous = request;
      results = 0;
    }
    if (entry.role === 'tool') results += givenTokens;
    else if (entry.role !== 'assistant') previous = undefined;
  }
  if (ratios.length < MIN_SAMPLES) return 1;
  const median = ratios.sort((a, b) => a - b)[ratios.length >> 1] ?? 1;
  return Math.min(MAX_SCALE, Math.max(MIN_SCALE, median));
}

function traceFacts(steps: Step[]): void {
  const known = new Map<string, { origin?: Step; request: number; holder: Step }>();
  let held: Step[] = [];
  let request = 0;
  for (const step of steps) {
    // What outlives a compaction was in the client's summary, which a transcript need not hold.
    if (step.entry.role === 'compact') {
      known.clear();
      held = [];
    }
    for (const fact of quotedLines(step.entry)) {
      const holder = held.findLast(({ given, written }) => given.includes(fact) || written.includes(fact));
      if (holder) step.needs.push({ fact, holder });
    }
    held.push(step);
    request += step.requests.length;
    for (const fact of factsIn(step.written)) {
      const trace = known.get(fact) ?? { request, holder: step };
      const { origin } = trace;
      if (trace.holder !== step && isName(fact)) step.needs.push({ fact, holder: trace.holder });
      const age = request - trace.request;
      if (origin && age > 0 && age <= USED_WITHIN_REQUESTS && !origin.used.includes(fact)) origin.used.push(fact);
      known.set(fact, { ...trace, holder: step });
    }
    for (const fact of factsIn(withoutColour(step.given))) {
      const trace = known.get(fact);
      if (trace) trace.holder = step;
      else known.set(fact, { origin: step, request, holder: step });
    }
  }
}

function markPolls(steps: Step[], client: string): void {
  const starts = steps.filter(({ requests }) => requests.length > 0);
  let last: { commands: string; time: number } | undefined;
  for (const [at, start] of starts.entries()) {
    const entries = steps.slice(start.index, starts[at + 1]?.index).map(({ entry }) => entry);
    const calls = entries.filter(({ role }) => role === 'tool');
    const time = start.requests[0]?.time;
    const onlyPolls = calls.length > 0 && calls.every(({ tool, input }) => isPoll(client, asText(tool), input));
    if (!onlyPolls || time === undefined || start.requests.length > 1) {
      last = undefined;
      continue;
    }
    const commands = calls.map(({ command }) => command).join('\n');
    start.poll = {
      type: 'poll',
      secondsSinceLast: last?.commands === commands ? (time - last.time) / 1000 : undefined,
    };
    last = entries.some(({ role }) => role === 'user' || role === 'compact') ? undefined : { commands, time };
  }
}

/** What is known of a conversation besides its records. */
export interface Circumstances
  extends Partial<RequestLog>,
    Pick<Transcript, 'cwd' | 'isHeadless' | 'window' | 'clientTexts'> {
  /** The client's id or name. */
  client?: string;
  /** Its policies apply. */
  machine?: Machine;
  idleTools?: string[];
  recentlyUsed?: string[];
}

/** A record's own `used` list wins over the one that is worked out. */
export function recordingOf(name: string, entries: readonly Entry[], circumstances: Circumstances = {}): Recording {
  const {
    machine,
    requests = [],
    model,
    pricing = FLAT_PRICING,
    idleTools = [],
    cwd,
    isHeadless,
    window,
  } = circumstances;
  const named = clientNamed(circumstances.client);
  const client = machine ? withPolicy(named, machine) : named;
  const withItsModel = withModel(client, requests.findLast((one) => one?.model)?.model ?? model);
  const { records, base } = sizeRecords(entries, { ...circumstances, requests, pricing });
  const steps = records.map((record): Step => {
    const { entry } = record;
    const prompt = !entry.midTurn && wordsOf(entry) !== '';
    // With a client's opt-in, a command that a script ran would have been a call of its own.
    const needsOptIn = entry.kind === 'shell' && withItsModel.capabilities?.replacingIsOptIn === true;
    const shrinkable =
      needsOptIn || (entry.role === 'tool' && reachesCompressor(client.id, asText(entry.tool), hasFailed(entry)));
    return { ...record, prompt, shrinkable, used: [], needs: [] };
  });
  traceFacts(steps);
  markPolls(steps, client.id);
  for (const step of steps) {
    const { used } = step.entry as { used?: unknown };
    if (Array.isArray(used)) step.used = used.map(asText).filter(Boolean);
  }
  const logged = requests.some((one) => one && contextOf(one.tokens) > 0);
  return {
    name,
    client: withItsModel,
    steps,
    base,
    idleTools,
    recentlyUsed: circumstances.recentlyUsed,
    clientTexts: circumstances.clientTexts,
    scale: logged ? measureScale(steps) : 1,
    logged,
    isFlat: pricing.isFlat,
    cwd,
    isHeadless,
    window,
    subagents: [],
  };
}

/** A context that shrinks to less than this share was compacted. */
const COMPACTED_SHARE = 0.6;

/** A conversation as its requests alone show it. That is enough to tell roughly what carries would save, and far quicker. */
export function outlineOf(name: string, requests: readonly ModelRequest[], circumstances: Circumstances): Recording {
  const entries = requests.flatMap(({ tokens }, req, all): Entry[] => {
    const previous = all[req - 1];
    const isCompacted = previous && contextOf(tokens) < COMPACTED_SHARE * contextOf(previous.tokens);
    const before: Entry[] = isCompacted ? [{ role: 'compact' }] : [];
    if (previous?.awaitsPerson ?? !previous) before.push({ role: 'user', text: 'Go on.', typed: true });
    return [...before, { role: 'assistant', text: '', req }];
  });
  return { ...recordingOf(name, entries, { ...circumstances, requests }), isOutline: true };
}
