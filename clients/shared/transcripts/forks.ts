import { hashText } from '../../../hooks/compress/hash.ts';
import type { Entry, Transcript } from '../../../hooks/history/model.ts';
import { entryText } from '../../../hooks/history/text.ts';

/** A fork starts with a copy of its parent's requests, which were paid for only once. */

/** For each mark of a request, the conversation in which it was first seen. */
export type SeenRequests = Map<string, string>;

/** A copy keeps the request's id, or in some clients only its time. What the model wrote tells it from a namesake. */
function marksOf({ requests }: Transcript, entries: readonly Entry[]): string[][] {
  const firsts = new Map([...entries].reverse().map((entry) => [entry.req, entry]));
  return Array.from(requests, (request, req) => {
    const first = firsts.get(req);
    const written = first ? hashText(entryText({ ...first, output: undefined })) : '';
    return [...(request?.ids ?? []), request?.time].flatMap((name) => (name === undefined ? [] : `${name} ${written}`));
  });
}

/** Reads a transcript, and leaves out the opening requests that another conversation in `seen` has had. */
export function withoutCopiedRequests(transcript: Transcript, seen: SeenRequests): Transcript {
  const entries = [...transcript.records];
  const marks = marksOf(transcript, entries);
  const isCopy = (own: string[]): boolean => own.some((mark) => (seen.get(mark) ?? transcript.id) !== transcript.id);
  // A request that was cut short may have no mark, so the run of copies is measured to its last.
  const firstOwn = marks.findIndex((own) => own.length > 0 && !isCopy(own));
  const copied = marks.slice(0, firstOwn < 0 ? undefined : firstOwn).findLastIndex(isCopy) + 1;
  for (const mark of marks.flat()) if (!seen.has(mark)) seen.set(mark, transcript.id);
  if (copied === 0) return { ...transcript, records: entries };
  const start = entries.findLastIndex(({ req }) => req !== undefined && req < copied) + 1;
  return {
    ...transcript,
    requests: transcript.requests.slice(copied),
    clientTexts: transcript.clientTexts
      ?.map((one) => ({ ...one, req: one.req - copied }))
      .filter(({ req }) => req >= 0),
    records: entries
      .slice(start)
      .map((entry) => (entry.req === undefined ? entry : { ...entry, req: entry.req - copied })),
  };
}
