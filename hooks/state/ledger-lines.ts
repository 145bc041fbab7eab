import type { LedgerEntry } from './ledger.ts';
import { parseEntry } from './ledger-entry.ts';

/**
 * A line is a few numbers, and between them text that earlier lines had too. So each run of such text is parsed once
 * and afterwards known by its bytes, which reads a long ledger several times faster than `JSON.parse` does.
 */
interface Run {
  bytes: DataView;
  /** The fields that it holds. */
  fields?: LedgerEntry;
}

interface Cursor {
  bytes: Buffer;
  view: DataView;
  /** Past the end of the bytes once the line has proved to be of another form. */
  at: number;
}

const FAILED = 2 ** 29;
const REMEMBERED_RUNS = 4000;
const BLANK: LedgerEntry = {
  version: 1,
  time: 0,
  client: '',
  project: '',
  event: '' as LedgerEntry['event'],
  charsBefore: 0,
  charsAfter: 0,
  tokensBefore: 0,
  tokensAfter: 0,
};

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function skip(cursor: Cursor, text: DataView): boolean {
  const { view, at } = cursor;
  const length = text.byteLength;
  if (at + length > view.byteLength) return false;
  let done = 0;
  for (; done + 4 <= length; done += 4) if (view.getInt32(at + done, true) !== text.getInt32(done, true)) return false;
  for (; done < length; done++) if (view.getUint8(at + done) !== text.getUint8(done)) return false;
  cursor.at += length;
  return true;
}

function numberAfter(cursor: Cursor, key: DataView): number {
  if (!skip(cursor, key)) cursor.at = FAILED;
  const { bytes, at: start } = cursor;
  let value = 0;
  let at = start;
  for (; at < bytes.length; at++) {
    const digit = (bytes[at] ?? 0) - 48;
    if (digit < 0 || digit > 9) break;
    value = value * 10 + digit;
  }
  cursor.at = at === start || at - start > 14 ? FAILED : at;
  return value;
}

/** The fields from the cursor up to the key `stop` or the first closing brace. */
function fieldsUpTo(cursor: Cursor, stop: DataView, runs: Map<number, Run>): LedgerEntry | undefined {
  const { bytes, view, at: start } = cursor;
  const opening = stop.getInt32(0, true);
  let hash = 0;
  let end = start;
  for (; end < bytes.length; end++) {
    const byte = bytes[end] ?? 0;
    if (byte === 125 || byte === 10) break;
    if (
      byte === 44 &&
      end + 8 < bytes.length &&
      view.getInt32(end, true) === opening &&
      view.getInt32(end + 4, true) === stop.getInt32(4, true)
    )
      break;
    hash = (hash * 31 + byte) & 0xffffff;
  }
  const known = runs.get(hash);
  if (known?.bytes.byteLength === end - start && skip(cursor, known.bytes)) return known.fields;
  if (runs.size >= REMEMBERED_RUNS) runs.clear();
  const fields = parseEntry(`{"version":1${bytes.toString('utf8', start, end)}}`, BLANK);
  runs.set(hash, { bytes: viewOf(new Uint8Array(bytes.subarray(start, end))), fields });
  cursor.at = end;
  return fields;
}

/** Returns a function that visits the entries in a piece of the ledger, and counts the lines that are none. */
export function lineReader(visit: (entry: LedgerEntry) => void): (bytes: Buffer) => number {
  const key = (text: string): DataView => viewOf(Buffer.from(text));
  const [opening, saved, quote, closing] = [key('{"version":1,"time":'), key(',"original":"'), key('"'), key('}\n')];
  const [charsIn, charsOut] = [key(',"charsBefore":'), key(',"charsAfter":')];
  const [tokensIn, tokensOut] = [key(',"tokensBefore":'), key(',"tokensAfter":')];
  const runs = new Map<number, Run>();

  /** A line in exactly the form that `book` writes. */
  function usual(cursor: Cursor): LedgerEntry | undefined {
    const time = numberAfter(cursor, opening);
    const who = cursor.at < FAILED ? fieldsUpTo(cursor, charsIn, runs) : undefined;
    const charsBefore = numberAfter(cursor, charsIn);
    const charsAfter = numberAfter(cursor, charsOut);
    const tokensBefore = numberAfter(cursor, tokensIn);
    const tokensAfter = numberAfter(cursor, tokensOut);
    const what = cursor.at < FAILED ? fieldsUpTo(cursor, saved, runs) : undefined;
    if (!who?.client || !who.project || !who.event || !what) return undefined;
    const original = cursor.bytes[cursor.at] === 44 ? String(numberAfter(cursor, saved)) : undefined;
    if ((original && !skip(cursor, quote)) || !skip(cursor, closing)) return undefined;
    const { client, project, context, event } = who;
    const { label, steps } = what;
    return {
      version: 1,
      time,
      client,
      project,
      context,
      event,
      charsBefore,
      charsAfter,
      tokensBefore,
      tokensAfter,
      label,
      steps,
      original,
    };
  }

  return (bytes) => {
    const cursor: Cursor = { bytes, view: viewOf(bytes), at: 0 };
    let damaged = 0;
    for (let start = 0; start < bytes.length; start = cursor.at) {
      const entry = usual(cursor);
      if (entry) {
        visit(entry);
        continue;
      }
      cursor.at = bytes.indexOf(10, start) + 1 || bytes.length;
      for (const line of bytes.toString('utf8', start, cursor.at).split('\r')) {
        const other = parseEntry(line.trim());
        if (other) visit(other);
        else if (line.trim()) damaged++;
      }
    }
    return damaged;
  };
}
