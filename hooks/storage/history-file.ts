import { dirname, join } from 'node:path';
import { pictureFile, writeRecord } from '../history/carry/records.ts';
import { maskSecrets } from '../history/digest/secrets.ts';
import type { Numbered } from '../history/model.ts';
import { writePrivate } from '../platform/files.ts';
import type { Machine } from '../platform/machine.ts';
import { asText } from '../values.ts';
import { noteFolder } from './folders.ts';
import { defaultSpillFolder } from './spill.ts';

export function historyPath(machine: Machine, id: string, folder = defaultSpillFolder(machine)): string {
  return join(folder, `history-${id}.txt`);
}

export interface Writing {
  thinking?: string[];
  /** For another conversation's model: these are masked, and so is all else that looks like a credential. */
  secrets?: Iterable<string>;
}

/** A carry points to lines, so a record keeps its length where a mask takes the place of several. */
function maskInPlace(text: string, secrets: Iterable<string>): string {
  const masked = maskSecrets(text, secrets);
  return masked + '\n'.repeat(text.split('\n').length - masked.split('\n').length);
}

/** Writes a pack's records as plain text, and its pictures as files, for a model to read with the tools that it has. */
export function saveHistoryFile(
  machine: Machine,
  path: string,
  records: Iterable<Numbered>,
  { thinking = [], secrets }: Writing = {},
): void {
  noteFolder(machine, dirname(path));
  const texts: string[] = [];
  // The thinking comes last, so that a record has the same lines in a file that is made from the pack alone.
  const thoughts = new Map<number | undefined, string>();
  let lastReq: number | undefined;
  for (const record of records) {
    const [index, { media, req }] = record;
    const thought = thinking[req ?? -1];
    // The records of an earlier conversation come first and reuse the numbers, so the later place wins.
    if (thought && req !== lastReq) thoughts.set(req, `§ thinking before record ${index}\n${thought}\n`);
    lastReq = req ?? lastReq;
    if (media) writePrivate(pictureFile(path, record), Buffer.from(asText(media.data), 'base64'));
    const text = writeRecord(record, path);
    texts.push(secrets && !media ? maskInPlace(text, secrets) : text);
  }
  writePrivate(path, [...texts, ...thoughts.values()].join(''));
}
