import { type SeenRequests, withoutCopiedRequests } from '../../../clients/shared/transcripts/forks.ts';
import { readerOf } from '../../../clients/shared/transcripts/open.ts';
import { isPriced, PRICES_DATE, type Prices } from '../../../hooks/billing/prices.ts';
import type { Filter } from '../../../hooks/compress/filters/schema.ts';
import type { Transcript } from '../../../hooks/history/model.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { conversationsOf, type PastConversation } from '../spend/conversations.ts';
import { findLogs, type Log, namedLogs, orPassOver, type Warn } from '../spend/logs.ts';
import { damageIn } from '../spend/paid.ts';
import type { Pricing } from '../spend/steps.ts';
import type { Circumstances, Recording } from './recording.ts';
import { recordingOf } from './recording.ts';

export interface Wanted {
  /** Files, folders of them, or ids. With none, the newest `limit` conversations on the machine. */
  names: readonly string[];
  limit: number;
  /** Flat, unless given. */
  pricing?: Pricing;
  warn: Warn;
}

/** Conversations, with the settings and filters to try on them. */
export interface Material {
  recordings: Iterable<Recording>;
  settings: Settings;
  filters: readonly Filter[];
  pricing: Pricing;
}

const ROLES = ['user', 'assistant', 'tool', 'note', 'compact'];

/** A client's recent calls are looked up once, and only if a transcript says what it listed. */
function habitsOf(machine: Machine, transcript: Transcript, known: Map<string, string[]>): Circumstances {
  const { client, listedTools, clientTexts } = transcript;
  if (!listedTools && !clientTexts) return {};
  const called = known.get(client) ?? readerOf(client)?.findRecentCalls?.(machine) ?? [];
  known.set(client, called);
  return { idleTools: listedTools?.filter((tool) => !called.includes(tool)), recentlyUsed: called };
}

/** Returns a function that reads a conversation, unless it has no request that an earlier one did not have. */
export function recordingReader(
  machine: Machine,
  { pricing, warn }: Pick<Wanted, 'pricing' | 'warn'>,
): (conversation: PastConversation) => Recording | undefined {
  const seen: SeenRequests = new Map();
  const recentCalls = new Map<string, string[]>();
  const read = (log: Log): Recording => {
    const { name, beside } = log;
    const transcript = withoutCopiedRequests(log.open(), seen);
    const entries = [...transcript.records];
    if (transcript.skipped.length > 0) warn(damageIn(log, transcript.skipped));
    const stray = entries.findIndex(({ role }) => !ROLES.includes(role));
    if (stray >= 0)
      warn(`${name}: left out records whose role is none of ${ROLES.join(', ')}, from record ${stray + 1}.`);
    return recordingOf(name, entries, {
      ...transcript,
      ...beside,
      client: beside?.agent ?? transcript.client,
      machine,
      ...habitsOf(machine, transcript, recentCalls),
      pricing,
    });
  };
  const readIfUsed = (log: Log): Recording | undefined => {
    const recording = log.isGone ? undefined : orPassOver(log.isNamed, warn, () => read(log));
    return recording?.steps.some(({ requests }) => requests.length > 0) ? recording : undefined;
  };
  return ({ main, subagents }) => {
    const recording = readIfUsed(main);
    return recording && { ...recording, subagents: subagents.flatMap((log) => readIfUsed(log) ?? []) };
  };
}

export function nothingToReplay(names: readonly string[]): Error {
  return new Error(
    names.length > 0
      ? `${names[0]} has no reply from a model, so there is nothing to replay. Name a longer conversation.`
      : 'no conversation was found on this machine. Name a transcript file, or use a client first.',
  );
}

/** One at a time. */
export function* readRecordings(machine: Machine, wanted: Wanted): Generator<Recording> {
  const { names, limit, warn } = wanted;
  const logs = names.length > 0 ? namedLogs(machine, names, warn) : findLogs(machine, [], warn);
  const read = recordingReader(machine, wanted);
  let count = 0;
  for (const conversation of conversationsOf(logs)) {
    if (names.length === 0 && count === limit)
      return warn(`these are the newest ${limit} conversations. --limit takes more.`);
    const recording = read(conversation);
    if (!recording) continue;
    count++;
    yield recording;
  }
  if (count === 0) throw nothingToReplay(names);
}

/** What a simulation priced its requests at. */
export interface PricesUsed {
  kind: 'model' | 'flat';
  /** Of the price table. */
  date: string;
  flat: Prices;
  /** The models that got the flat prices, because the table does not have them. */
  unknownModels: string[];
}

export function trackPrices(pricing: Pricing): { add: (recording: Recording) => void; used: () => PricesUsed } {
  const models = new Set<string | undefined>();
  const unknown = (): string[] => [...models].filter((model) => !isPriced(model)).map((model) => model ?? '(unnamed)');
  return {
    add: ({ steps }) => {
      for (const { model } of steps.flatMap(({ requests }) => requests)) models.add(model);
    },
    used: () => ({
      kind: pricing.isFlat ? 'flat' : 'model',
      date: PRICES_DATE,
      flat: pricing.pricesFor(),
      unknownModels: pricing.isFlat ? [] : unknown().sort(),
    }),
  };
}
