import { countBy, sizeOf } from '../shape.ts';
import { estimateTokens } from '../tokens.ts';
import { byFolder, commonFolder } from './paths.ts';
import { groupBy, type Job, type Reducer, rewriteRuns } from './reducer.ts';

interface Hit {
  file: string;
  /** `12:` for a match, `12-` for context, nothing without line numbers. */
  number: string;
  text: string;
}

/** With a revision, `git grep` puts that before the path. */
const MATCH =
  /^((?:[\w./~^@-]{1,60}:(?=[^\s:]{1,300}\.\w{1,8}:\d+:))?(?:[A-Za-z]:)?[^\s:=]{0,300}?[./][^\s:=]{0,200}|[A-Z]\w*file):(\d+:)?/;
const SEPARATOR: Hit = { file: '', number: '', text: '--' };

/** A file's name can hold `-12-` too, so a context line is known by starting with a file that has a match. */
function readContext(line: string, files: ReadonlySet<string>): Hit | undefined {
  for (const { index } of line.slice(0, 400).matchAll(/[-=]/g)) {
    const file = line.slice(0, index);
    if (!files.has(file)) continue;
    const number = /^\d+[-=]/.exec(line.slice(index + 1, index + 12))?.[0] ?? '';
    return { file, number, text: number ? line.slice(index + 1 + number.length) : line.slice(index) };
  }
  return undefined;
}

function readMatch(line: string): Hit | undefined {
  const [whole, file, number = ''] = MATCH.exec(line.slice(0, 700)) ?? [];
  return whole && file ? { file, number, text: line.slice(whole.length) } : undefined;
}

const isContext = ({ number }: Hit): boolean => /[-=]$/.test(number);

/** A file is named with its first hit. The lines after it that start with a number are in the same file. */
function underFiles(hits: Hit[], root: string): string[] {
  const runs: Hit[][] = [];
  for (const [at, hit] of hits.entries()) {
    const run = runs.at(-1);
    // With line numbers, a gap shows by itself.
    if (hit === SEPARATOR) {
      if (run && !run[0]?.number && run[0]?.file === hits[at + 1]?.file) run.push(hit);
    } else if (run?.[0]?.file === hit.file) run.push(hit);
    else runs.push([hit]);
  }
  return runs.flatMap((run) => {
    const file = (run[0]?.file ?? '').slice(root.length);
    const lines = run.filter((hit) => hit.text !== '' || !isContext(hit)).map(({ number, text }) => number + text);
    if (lines.length === 1 || /^\d+:/.test(lines[0] ?? '')) return [`${file}:${lines[0]}`, ...lines.slice(1)];
    return [file, ...lines.map((line) => (run[0]?.number ? line : ` ${line}`))];
  });
}

/** For a search that finds the same few lines in many files. */
function underTexts(hits: Hit[], root: string): string[] {
  const place = ({ file, number }: Hit): [string, string] => [file.slice(root.length), `:${number}`.slice(0, -1)];
  return [...groupBy(hits, ({ text }) => text)].flatMap(([text, group]) => {
    const [first = [], ...others] = group.map(place);
    return [`${first.join('')}:${text}`, ...(others.length > 0 ? [` also: ${byFolder(others).join(' ')}`] : [])];
  });
}

function regroup(hits: Hit[]): string[] {
  const files = [...new Set(hits.filter((hit) => hit !== SEPARATOR).map(({ file }) => file))];
  const folder = commonFolder(files);
  const root = folder.length * (files.length - 1) > 40 ? folder : '';
  const plain = hits.every((hit) => hit !== SEPARATOR && !isContext(hit));
  const [byFile, byText] = [underFiles(hits, root), plain ? underTexts(hits, root) : undefined];
  // Hits of one file belong together, so the other order must win clearly.
  const best = byText && estimateTokens(byText.join('\n')) < 0.8 * estimateTokens(byFile.join('\n')) ? byText : byFile;
  return root ? [`[under ${root}]`, ...best] : best;
}

const SHOWN_CHARS = 160;

/** The stretch of a long line around the first word of the search. */
function around(text: string, words: readonly string[]): string {
  if (text.length <= 1.5 * SHOWN_CHARS) return text;
  const lower = text.toLowerCase();
  const found = words.map((word) => lower.indexOf(word)).filter((at) => at >= 0);
  const start = text.lastIndexOf(' ', Math.max(0, Math.min(...found, text.length) - 30)) + 1;
  const from = found.length === 0 ? 0 : Math.max(start, Math.min(...found) - SHOWN_CHARS / 2);
  return `${from > 0 ? '…' : ''}${text.slice(from, from + SHOWN_CHARS)}${from + SHOWN_CHARS < text.length ? '…' : ''}`;
}

/** Every file stays, with its first `most` hits and the number of the others. */
function firstHits(hits: Hit[], most: number): Hit[] {
  const matches = hits.filter((hit) => hit !== SEPARATOR && !isContext(hit));
  const totals = countBy(matches.map(({ file }) => file));
  return [...groupBy(matches, ({ file }) => file)].flatMap(([file, group]) =>
    group.slice(0, most).map((hit, at) => {
      const more = at === most - 1 ? (totals.get(file) ?? 0) - most : 0;
      return more > 0 ? { ...hit, text: `${hit.text} [+${more} more]` } : hit;
    }),
  );
}

function summarise(hits: Hit[], { words, wideBudget }: Job): string[] {
  const short = hits.map((hit) => (hit === SEPARATOR ? hit : { ...hit, text: around(hit.text, words) }));
  let rows = regroup(short);
  for (const most of [40, 20, 12, 8, 5, 3, 2, 1]) if (sizeOf(rows) > wideBudget) rows = regroup(firstHits(short, most));
  return rows;
}

/** Names each file once, and leaves the text of every hit as it is. Above the budget, long lines and late hits go. */
export const groupHits: Reducer = (lines, job) => {
  if (!job.search) return undefined;
  const files = new Set(lines.flatMap((line) => readMatch(line)?.file ?? []));
  const read = (line: string): Hit | undefined =>
    line === '--' ? SEPARATOR : (readContext(line, files) ?? readMatch(line));
  const grouped = rewriteRuns(lines, 3, read, regroup);
  if (!grouped || sizeOf(grouped) <= job.wideBudget) return grouped && { lines: grouped };
  const share = (hits: Hit[]): Job => ({ ...job, wideBudget: (job.wideBudget * hits.length) / lines.length });
  return {
    lines: rewriteRuns(lines, 3, read, (hits) => summarise(hits, share(hits))) ?? grouped,
    dropped: 'long lines and late hits',
  };
};
