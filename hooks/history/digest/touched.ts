import { type Command, parseCommand } from '../../compress/command/parse.ts';
import { isFileView } from '../../compress/command/view.ts';
import { asFields, asText } from '../../values.ts';
import { wasDeclined } from '../declined.ts';
import { type Entry, hasFailed } from '../model.ts';
import { shownText } from '../text.ts';

export interface Touched {
  changed: string[];
  read: string[];
}

const MAX_COMMAND_CHARS = 4000;
const PATCHED = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const WRITTEN = /(?:^|[;&|]\s?)(?:(?:cat|echo|printf) (?:[^\n>|;&]{0,200} )?>>? ?|tee (?:-a )?)([\w./~-]+)/g;
const looksLikeFile = (word: string): boolean => /^(?!-|\/dev\/)[\w./~@-]{1,300}$/.test(word) && /\.[a-z]/i.test(word);

export function parsedCommandOf(entry: Entry): Command {
  return parseCommand(asText(entry.command).slice(0, MAX_COMMAND_CHARS));
}

/** What a program prints of a file that it could not open. */
const NOT_OPENED =
  /^.{0,400}(?:No such file|Is a directory|Permission denied|[Cc]annot find path|os error 2\b).{0,400}$/gm;

function touchedByShell(entry: Entry, command: Command): Touched {
  const text = asText(entry.command);
  const stages = command.pipelines.flat();
  const edits = stages.filter(({ program, args }) => program === 'sed' && args.some((arg) => arg.startsWith('-i')));
  // Only the first line: the rest may be the body of a here-document.
  const [firstLine = ''] = text.slice(0, MAX_COMMAND_CHARS).split('\n');
  const written = [...firstLine.matchAll(WRITTEN)].map((match) => match[1] ?? '');
  const edited = edits.flatMap(({ args }) => args.slice(args.findLastIndex((arg) => !looksLikeFile(arg)) + 1));
  const views = command.pipelines.filter((pipeline) => isFileView({ ...command, pipelines: [pipeline] }));
  const named = views.flatMap(([stage]) => stage?.args ?? []).filter(looksLikeFile);
  const complaints = named.length + edited.length > 0 ? (shownText(entry).match(NOT_OPENED) ?? []) : [];
  const wasOpened = (file: string): boolean => !complaints.some((line) => line.includes(file));
  return { changed: [...written.filter(looksLikeFile), ...edited.filter(wasOpened)], read: named.filter(wasOpened) };
}

/** The files that a call changed or showed, as far as its input tells. */
export function touchedBy(entry: Entry, command: Command = parsedCommandOf(entry)): Touched {
  const input = asFields(entry.input);
  const isShell = entry.kind === 'shell';
  if ((hasFailed(entry) && !isShell) || wasDeclined(entry)) return { changed: [], read: [] };
  const path = [input.file_path, input.filePath, input.path, input.absolute_path, input.notebook_path].map(asText);
  const named = path.filter(Boolean).slice(0, 1);
  if (entry.kind === 'read') return { changed: [], read: named };
  if (!isShell && entry.kind !== 'edit') return { changed: [], read: [] };
  const patch = [entry.input, entry.command, input.patch, input.patchText, input.input].map(asText).join('\n');
  const patched = [...patch.matchAll(PATCHED)].map((match) => (match[1] ?? '').trim());
  const { changed, read } = isShell ? touchedByShell(entry, command) : { changed: named, read: [] };
  return { changed: [...changed, ...patched], read };
}
