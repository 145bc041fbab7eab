import { readerOf } from '../../../clients/shared/transcripts/open.ts';
import { entryOf } from '../figures.ts';
import { conversationsOf, UNKNOWN } from './conversations.ts';
import type { Calendar } from './days.ts';
import { type Reading, visitPaid } from './paid.ts';

/** Names the five-hour window of a client that a time is in. */
export type WindowOf = (client: string, time: number) => string;

interface Window {
  start: number;
  name: string;
}

const MINUTE_MS = 60_000;
const WINDOW_MS = 300 * MINUTE_MS;
/** The ledger has entries from before a conversation's first request, which belong to the window that it opens. */
const LEAD_MS = 60 * MINUTE_MS;

/** A window opens with the first request after the last one has closed. */
function startsOf(times: number[], step: number): number[] {
  const starts: number[] = [];
  for (const time of times.sort((a, b) => a - b))
    if (time >= (starts.at(-1) ?? -WINDOW_MS) + WINDOW_MS) starts.push(time - (time % step));
  return starts;
}

/** The first that has not closed by then. */
function firstOpenAt(windows: readonly Window[], time: number): Window | undefined {
  let low = 0;
  for (let high = windows.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (time < (windows[middle] as Window).start + WINDOW_MS) high = middle;
    else low = middle + 1;
  }
  return windows[low];
}

/** It goes by all of a client's requests, so that a filter does not move a window. */
export function findWindows({ dayOf, clockOf }: Calendar, reading: Reading): WindowOf {
  const times = new Map<string, number[]>();
  visitPaid(conversationsOf(reading.logs), reading, ({ conversation, request: { time } }) => {
    if (time !== undefined) entryOf(times, conversation.client.id, () => []).push(time);
  });
  const windowsOf = (client: string): Window[] =>
    startsOf(times.get(client) ?? [], readerOf(client)?.windowStepMs ?? MINUTE_MS).map((start) => ({
      start,
      name: `${dayOf(start)} ${clockOf(start)}-${clockOf(start + WINDOW_MS)} ${client}`,
    }));
  const windows = new Map([...times.keys()].map((client) => [client, windowsOf(client)]));
  return (client, time) => {
    const next = firstOpenAt(windows.get(client) ?? [], time);
    return next && time >= next.start - LEAD_MS ? next.name : UNKNOWN;
  };
}
