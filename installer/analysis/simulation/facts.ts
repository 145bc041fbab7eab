import { FILE_ENDING } from '../../../hooks/history/carry/names.ts';
import { OLD_KEYS, PATCH_KEYS } from '../../../hooks/history/carry/stub.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';

const MAX_TERM = 80;
const MIN_LINE = 24;
const MAX_LINE = 200;
/** Plain words are left out: the agent knows them without having read them. */
const IDENTIFIER = /^\d{3,}$|^(?=\w{5})(?:\w*[a-z][A-Z]|_*[A-Za-z\d]+_[A-Za-z\d]|\w*[A-Za-z]\d|\d+[A-Za-z]\w{4})/;
const FILE_NAME = /\w\.[a-z]{1,5}$|[a-z]-[a-z]+-[a-z]/;
/** What a viewer, a search or a diff puts before a line. */
const LINE_PREFIX = /^\s*(?:(?:[\w./-]{1,200}[:-])?\d+[→\t:-]|[+-])/;

/** The identifiers, file names, numbers and lines in a text. */
export function factsIn(text: string): Set<string> {
  const facts = new Set<string>();
  for (const run of new Set(text.match(/\w[\w.-]*\w/g))) {
    if (run.length > MAX_TERM) continue;
    if (FILE_NAME.test(run)) facts.add(run);
    for (const word of run.split(/[.-]/)) if (IDENTIFIER.test(word)) facts.add(word);
  }
  for (const raw of text.split('\n')) {
    const line = raw.length < MIN_LINE || raw.length > 2 * MAX_LINE ? '' : raw.replace(LINE_PREFIX, '').trim();
    if (line.length >= MIN_LINE && line.length <= MAX_LINE) facts.add(line);
  }
  return facts;
}

/** A line, a method such as `path.join`, a round number or a year is as likely to have been thought of again as to have been copied. */
export function isName(fact: string): boolean {
  if (fact.includes('.') && !FILE_ENDING.test(fact)) return false;
  return /^[\w.-]+$/.test(fact) && !/^(?:0\d*|\d*0|(?:19|20)\d\d)$/.test(fact);
}

const MIN_QUOTED = 20;
const QUOTED_START = 60;

/** The starts of the lines that an edit must quote exactly to find its place. */
export function quotedLines(entry: Entry): Set<string> {
  const lines = entry.kind === 'edit' ? linesQuotedBy(entry) : [];
  const distinctive = lines.filter((line) => line.length >= MIN_QUOTED && /[A-Za-z]{3}/.test(line));
  return new Set(distinctive.map((line) => line.slice(0, QUOTED_START).trimEnd()));
}

function linesQuotedBy({ input }: Entry): string[] {
  const fields = typeof input === 'string' ? { patch: input } : asFields(input);
  const edits = [fields, ...asRows(fields.edits)];
  const replaced = edits.flatMap((edit) => OLD_KEYS.flatMap((key) => asText(edit[key]).split('\n')));
  const patched = PATCH_KEYS.flatMap((key) => asText(fields[key]).match(/(?<=^[ -]).*/gm) ?? []);
  return [...replaced, ...patched].map((line) => line.trim());
}

export function withoutColour(text: string): string {
  return text.replace(/\x1b\[[\d;?]*[A-Za-z]/g, '');
}

/** A number counts only as a whole. */
export function holds(text: string, fact: string): boolean {
  return /^\d+$/.test(fact) ? new RegExp(`(?<!\\d)${fact}(?!\\d)`).test(text) : text.includes(fact);
}
