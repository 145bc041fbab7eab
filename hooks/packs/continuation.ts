import type { Origin } from '../history/carry/opening.ts';
import { originOfCarry } from '../history/carry/records.ts';
import { CARRY_TEXT, type Entry, type Transcript } from '../history/model.ts';
import type { Machine } from '../platform/machine.ts';
import { findPackById } from './folder.ts';
import { damageReport, loadPack } from './load.ts';

/** Marks the place of records whose pack is gone. */
export const standsForLost = ({ role, source }: Entry): boolean => role === 'compact' && source === 'lost';

/** The records that a carry stood for, unless any of them can no longer be read. */
function recordsBefore(machine: Machine, { id, count }: Origin): Entry[] | undefined {
  const file = findPackById(machine, id);
  if (!file) return undefined;
  const pack = loadPack(file);
  // The conversation that the pack is of may have gone on since this one left it.
  const entries = Array.from(pack.records(0, count - 1), ([, entry]) => entry);
  return damageReport(pack) || entries.some(standsForLost) ? undefined : entries;
}

/** The model still has the carry's own text, which the next carry then holds whole. It is not stored again. */
function standIn(text: string): Entry {
  return Object.defineProperty({ role: 'compact', carried: true, source: 'lost' }, CARRY_TEXT, { value: text });
}

interface Continuation {
  /** The pack that a hook handed to this conversation, which its transcript may not show. */
  from?: Origin;
  /** Without the earlier records or the carry's text, a new carry would lose what the last one held. */
  required?: boolean;
}

/** A fork or a new conversation may start from a carry. Then the records that the carry stood for come first. */
export function withEarlierRecords(
  machine: Machine,
  transcript: Transcript,
  { from, required = false }: Continuation = {},
): Transcript {
  const own = transcript.records;
  function* records(): Generator<Entry> {
    const handed = from && recordsBefore(machine, from);
    let lost = handed ? undefined : from;
    let hasBegun = handed !== undefined;
    yield* handed ?? [];
    for (const entry of own) {
      const origin = hasBegun ? undefined : originOfCarry(entry);
      if (origin) {
        const text = entry[CARRY_TEXT];
        const earlier = recordsBefore(machine, origin) ?? (text ? [standIn(text)] : undefined);
        lost = earlier ? undefined : origin;
        yield* earlier ?? [];
      }
      hasBegun ||= origin !== undefined || entry.role === 'assistant' || entry.role === 'tool';
      yield entry;
    }
    if (lost && required)
      throw new Error(
        `this conversation goes on from pack ${lost.id}, which has expired, is damaged or was forgotten.`,
      );
  }
  // A reader completes the other fields of this same object as it goes.
  return Object.assign(transcript, { records: records() });
}
