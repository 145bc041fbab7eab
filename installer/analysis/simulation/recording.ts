import { reachesCompressor } from '../../../clients/shared/find-tool.ts';
import { estimateTokens } from '../../../hooks/compress/tokens.ts';
import { asText, type Entry, hasFailed } from '../../../hooks/history/model.ts';
import { entryText } from '../../../hooks/history/text.ts';
import { wordsOf } from '../../../hooks/history/user-text.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { clientNamed, withModel, withPolicy } from '../spend/client.ts';
import { FLAT_PRICING, type Logged, measureScale, placeRequests, type RequestLog } from '../spend/steps.ts';
import { factsIn, isName, quotedLines, withoutColour } from './facts.ts';
import type { Recording, Request, Step } from './types.ts';

const USED_WITHIN_REQUESTS = 5;

function writtenIn(entry: Entry): string {
  if (entry.role === 'tool') return entryText({ ...entry, output: undefined });
  return entry.role === 'assistant' ? asText(entry.text) : '';
}

function givenIn(entry: Entry): string {
  if (entry.role === 'tool') return asText(entry.output);
  return entry.role === 'assistant' ? '' : asText(entry.text);
}

function stepOf(entry: Entry, index: number, client: string): Step {
  const written = writtenIn(entry);
  const given = givenIn(entry);
  return {
    index,
    entry,
    requests: [],
    prompt: !entry.midTurn && wordsOf(entry) !== '',
    shrinkable: entry.role === 'tool' && reachesCompressor(client, asText(entry.tool), hasFailed(entry)),
    written,
    given,
    writtenTokens: estimateTokens(written),
    givenTokens: estimateTokens(given),
    stay: 0,
    used: [],
    needs: [],
  };
}

/** Some clients log the output count of a reply's first chunk only, so it is never taken as less than was written. */
function countStays(steps: Step[]): void {
  let later = 0;
  let written = 0;
  for (const step of [...steps].reverse()) {
    if (step.entry.role === 'compact') later = 0;
    step.stay = later;
    later += step.requests.length;
    written += step.writtenTokens;
    const request = step.requests.at(-1);
    if (!request) continue;
    request.output = Math.max(request.output, written);
    written = 0;
  }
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

/** What is known of a conversation besides its records and their sizes. */
export interface Circumstances extends Partial<Omit<RequestLog, 'usage'>> {
  /** The client's id or name. */
  client?: string;
  /** Its policies apply. */
  machine?: Machine;
  idleTools?: string[];
}

/** The requests of a conversation, with estimates where its usage was not logged. */
export function requestsOf(entries: readonly Entry[], log: RequestLog): Request[] {
  const steps = entries.map((entry, index) => stepOf(entry, index, ''));
  placeRequests(steps, log);
  countStays(steps);
  return steps.flatMap(({ requests }) => requests);
}

/** A record's own `used` list wins over the one that is worked out. */
export function recordingOf(
  name: string,
  entries: readonly Entry[],
  usage: Logged,
  { client: clientName, machine, facts = [], model, pricing = FLAT_PRICING, idleTools = [] }: Circumstances = {},
): Recording {
  const client = machine ? withPolicy(clientNamed(clientName), machine) : clientNamed(clientName);
  const steps = entries.map((entry, index) => stepOf(entry, index, client.id));
  if (client.capabilities?.replacesFailures === false)
    for (const step of steps) step.shrinkable &&= !hasFailed(step.entry);
  const base = placeRequests(steps, { usage, facts, model, pricing });
  countStays(steps);
  traceFacts(steps);
  for (const step of steps) {
    const { used } = step.entry as { used?: unknown };
    if (Array.isArray(used)) step.used = used.map(asText).filter(Boolean);
  }
  const logged = usage.some((one) => (one?.[0] ?? 0) > 0);
  const prices = steps.flatMap(({ requests }) => requests).at(-1)?.prices ?? pricing.pricesFor();
  const lastModel = facts.findLast((one) => one?.model)?.model ?? model;
  return {
    name,
    client: withModel(client, lastModel),
    steps,
    base,
    idleTools,
    scale: logged ? measureScale(steps) : 1,
    prices,
    logged,
    isFlat: pricing.isFlat,
  };
}
