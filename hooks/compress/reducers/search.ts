import { estimateTokens } from '../tokens.ts';
import { byFolder, commonFolder } from './paths.ts';
import { groupBy, type Reducer, restated, rewriteRuns } from './reducer.ts';

interface Hit {
  file: string;
  /** `12:` for a match, `12-` for context, nothing without line numbers. */
  number: string;
  text: string;
}

const MATCH = /^((?:[A-Za-z]:)?[^\s:]{0,300}?[./][^\s:]{0,100}|[A-Z]\w*file):(\d+:)?/;
const SEPARATOR: Hit = { file: '', number: '', text: '--' };

/** A file's name can hold `-12-` too, so a context line is known by starting with a file that has a match. */
function readContext(line: string, files: ReadonlySet<string>): Hit | undefined {
  for (let at = line.indexOf('-'); at > 0 && at < 400; at = line.indexOf('-', at + 1)) {
    const file = line.slice(0, at);
    if (!files.has(file)) continue;
    const number = /^\d+-/.exec(line.slice(at + 1, at + 12))?.[0] ?? '';
    return { file, number, text: number ? line.slice(at + 1 + number.length) : line.slice(at) };
  }
  return undefined;
}

function readMatch(line: string): Hit | undefined {
  const [whole, file, number = ''] = MATCH.exec(line) ?? [];
  return whole && file ? { file, number, text: line.slice(whole.length) } : undefined;
}

/** The form of ripgrep's own headings. A file with one hit keeps it on its line. */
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
    const lines = run
      .filter(({ number, text }) => text !== '' || !number.endsWith('-'))
      .map(({ number, text }) => number + text);
    return lines.length === 1
      ? `${file}:${lines[0]}`
      : [file, ...lines.map((line) => (run[0]?.number ? line : ` ${line}`))];
  });
}

/** For a search that finds the same few lines in many files. */
function underTexts(hits: Hit[], root: string): string[] {
  return [...groupBy(hits, ({ text }) => text).values()].flatMap((group) => {
    const [first = '', ...others] = group.map(({ file }) => file.slice(root.length));
    const places = others.map((file, at): [string, string] => [file, `:${group[at + 1]?.number ?? ''}`.slice(0, -1)]);
    return [
      `${first}:${group[0]?.number}${group[0]?.text}`,
      ...(places.length > 0 ? [` also: ${byFolder(places).join(' ')}`] : []),
    ];
  });
}

function regroup(hits: Hit[]): string[] {
  const files = [...new Set(hits.filter((hit) => hit !== SEPARATOR).map(({ file }) => file))];
  const folder = commonFolder(files);
  const root = folder.length * (files.length - 1) > 40 ? folder : '';
  const plain = hits.every((hit) => hit !== SEPARATOR && !hit.number.endsWith('-'));
  const [byFile, byText] = [underFiles(hits, root), plain ? underTexts(hits, root) : undefined];
  // Hits of one file belong together, so the other order must win clearly.
  const best = byText && estimateTokens(byText.join('\n')) < 0.8 * estimateTokens(byFile.join('\n')) ? byText : byFile;
  return root ? [`[under ${root}]`, ...best] : best;
}

/** Names each file once. The text of every hit stays as it is. */
export const groupHits: Reducer = (lines, { search }) => {
  if (!search) return undefined;
  const files = new Set(lines.flatMap((line) => readMatch(line)?.file ?? []));
  const read = (line: string): Hit | undefined =>
    line === '--' ? SEPARATOR : (readContext(line, files) ?? readMatch(line));
  return restated(rewriteRuns(lines, 3, read, regroup));
};
