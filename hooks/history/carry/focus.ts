import { asFields, asText } from '../../values.ts';
import { touchedBy } from '../digest/touched.ts';
import { type Entry, hasFailed, type Numbered, numbered } from '../model.ts';
import { entryText } from '../text.ts';
import { isRemark } from './gist.ts';
import { namesIn } from './names.ts';
import { roleOf } from './records.ts';

/** Finds what the work at hand depends on, which is the first thing that an agent would fetch again. */

const PLAN_FILE = /(?:plan|spec|design|todo|task)[^\s]*\.md$/i;
/** An edit among this many of the newest records shows that its file is being worked on. */
const LATEST_RECORDS = 40;
const AROUND_LINES = 6;

export interface Focus {
  /** Each is a list of records, newest first. */
  plan: number[];
  findings: number[];
  edits: number[];
  /** The latest view of each file that is being edited, or that the last reply names. */
  views: number[];
  /** The names that those edits and that reply use. */
  names: string[];
}

const fileName = (path: string): string => path.split(/[\\/]/).at(-1) ?? '';
/** Either path may be relative, and files of one name in two folders are not the same. */
const isSameFile = (a: string, b: string): boolean => `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);
const plain = (path: string): string => path.replaceAll('\\', '/').replace(/^(?:[.~]*\/)+/, '');

export function findFocus(entries: readonly Entry[], from: number): Focus {
  const held = [...numbered(entries)].slice(from).reverse();
  const latest = held.slice(0, LATEST_RECORDS);
  const indexesOf = (records: Numbered[]): number[] => records.map(([index]) => index);

  const turnStart = held.findIndex(
    ([index, entry]) => roleOf(entry) === 'request' && !entry.midTurn && index < entries.length - 1,
  );
  const thisTurn = turnStart < 0 ? held : held.slice(0, turnStart);
  const findings = thisTurn.filter(([, entry]) => roleOf(entry) === 'reply' && !isRemark(asText(entry.text)));

  const edits = latest.filter(([, entry]) => entry.kind === 'edit' && !hasFailed(entry));
  const lastReply = asText(latest.find(([, entry]) => roleOf(entry) === 'reply')?.[1].text);
  const edited = edits.flatMap(([, entry]) => touchedBy(entry).changed.map(plain));
  const plan: number[] = [];
  const views = new Map<string, number>();
  for (const [index, entry] of held.filter(([, { role }]) => role === 'tool')) {
    const { read, changed } = touchedBy(entry);
    const written = asFields(entry.input).content === undefined ? [] : changed;
    if (plan.length === 0 && [...read, ...written].some((path) => PLAN_FILE.test(path))) plan.push(index);
    for (const path of read.map(plain)) {
      const name = fileName(path);
      const inUse = edited.find((file) => isSameFile(file, path)) ?? (lastReply.includes(name) ? name : '');
      if (inUse && !views.has(inUse)) views.set(inUse, index);
    }
  }
  const used = [lastReply, ...edits.map(([, entry]) => entryText({ ...entry, output: '' }))];
  return {
    plan,
    findings: indexesOf(findings),
    edits: indexesOf(edits),
    views: [...views.values()],
    names: namesIn(used.join('\n')),
  };
}

/** The lines of a view around those that have one of the names, the rarest name first, as far as they fit. It is empty if none does. */
export function excerptOf(view: string, names: readonly string[], chars: number): string {
  const lines = view.split('\n');
  const places = names.map((name) => [...lines.keys()].filter((at) => lines[at]?.includes(name)));
  const chosen = new Set<number>();
  let left = chars;
  for (const place of places.sort((a, b) => a.length - b.length).flat()) {
    const around = Array.from({ length: 2 * AROUND_LINES + 1 }, (_, at) => place - AROUND_LINES + at);
    const fresh = around.filter((at) => at in lines && !chosen.has(at));
    left -= fresh.reduce((sum, at) => sum + (lines[at]?.length ?? 0) + 1, 0);
    if (left < 0) break;
    for (const at of fresh) chosen.add(at);
  }
  if (chosen.size === 0) return '';
  const shown = lines.flatMap((line, at) => {
    if (chosen.has(at)) return line;
    return at === 0 || chosen.has(at - 1) ? '[…]' : [];
  });
  return shown.join('\n');
}
