import { estimateTokens } from '../../compress/tokens.ts';
import { asFields, asText } from '../../values.ts';
import { wasDeclined } from '../declined.ts';
import { hasFailed, type Numbered } from '../model.ts';
import { entryText, outline } from '../text.ts';
import { digestOf, type Note } from './digest.ts';
import { causeOf, runOf } from './runs.ts';
import { parsedCommandOf, touchedBy } from './touched.ts';

const MAX_LINES = 30;

function newest(lines: string[]): string[] {
  const rest = lines.length - MAX_LINES;
  return [...lines.slice(-MAX_LINES).reverse(), ...(rest > 0 ? [`and ${rest} earlier`] : [])];
}

function eachCall(records: Iterable<Numbered>, describe: (call: Numbered) => string | false): string[] {
  const lines: string[] = [];
  for (const record of records) lines.push((record[1].role === 'tool' && describe(record)) || '');
  return newest(lines.filter(Boolean));
}

function listed(label: string, notes: Iterable<Note>): string[] {
  return newest([...notes].map(({ index, text }) => `#${index} ${label}${text}`));
}

function isSameFile(one: string, other: string): boolean {
  const normalise = (path: string): string => `/${path.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
  const a = normalise(one);
  const b = normalise(other);
  return a.endsWith(b) || b.endsWith(a);
}

function describeSubagent(call: Numbered): string | false {
  const [, entry] = call;
  if (entry.kind !== 'agent') return false;
  const { requests, context, output } = asFields(entry.subagent);
  const used =
    requests === undefined
      ? 'its own use is not logged'
      : `it used ${context} context and ${output} output tokens in ${requests} requests`;
  return `${outline(call, 60)}; about ${estimateTokens(entryText(entry))} tokens in this context; ${used}`;
}

function describeFailure(call: Numbered): string | false {
  const [, entry] = call;
  const run = entry.command ? runOf(entry, parsedCommandOf(entry)) : undefined;
  const isFailure = entry.command ? run?.outcome === 'failed' : hasFailed(entry);
  return isFailure && !wasDeclined(entry) && `${outline(call, 100)} -> ${run?.result ?? causeOf(entry)}`;
}

/** What can be asked about a conversation. Answers are lines, newest first. */
export const QUESTIONS: Record<string, (records: Iterable<Numbered>, path: string) => string[]> = {
  calls: (records) => eachCall(records, (call) => `${outline(call, 100)} (${asText(call[1].output).length} chars)`),
  files: (records) => {
    const { changed, read } = digestOf(records);
    return [...listed('changed ', changed.values()), ...listed('read ', read.values())];
  },
  errors: (records) => eachCall(records, describeFailure),
  file: (records, path) => {
    if (!path) throw new Error('Give the file as "path".');
    return eachCall(records, (call) => {
      const verb = Object.entries(touchedBy(call[1])).find(([, files]) =>
        files.some((one: string) => isSameFile(one, path)),
      );
      return verb !== undefined && `${outline(call, 100)} (${verb[0]})`;
    });
  },
  subagents: (records) => eachCall(records, describeSubagent),
};
