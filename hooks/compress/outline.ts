import { anyOf, indentOf, matchLine } from './reducer.ts';

export interface Signature {
  /** Counted from 1. */
  line: number;
  text: string;
}

const MODIFIERS =
  '(?:(?:export|default|declare|abstract|async|pub(?:\\([a-z ]+\\))?|public|private|protected|internal|static|final|sealed|open|override|unsafe|extern|inline|virtual|data|suspend|partial|readonly|local|const(?= (?:fn|enum))) )*';
const KEYWORDS =
  'function\\*?|class|interface|enum|struct|union|trait|impl|namespace|module|mod|def[pm]?|defmodule|fn|fun|func|record|object|protocol|extension|macro_rules!';

const DECLARATION = anyOf(
  new RegExp(`^\\s*${MODIFIERS}(?:${KEYWORDS})[ <]\\s*[\\w$(<'"]`),
  new RegExp(`^\\s*${MODIFIERS}type \\w+(?:<.*>|\\[.*\\])? (?:=|struct|interface|\\w+$)`),
  /^(?:export )?(?:const|let|var) [\w$]+.*= (?:async )?(?:function|<|\(.*(?:=>|\($)|\($|[\w$]+ =>)|^export (?:const|let|default) /,
);
/** A name and a parameter list before a body: methods, and functions in the C family. */
const CALLABLE = /^\s*(?:[\w$:<>[\],.*&?@~#]+ +){0,8}[*&]*[\w$:~#]+(?:<[^()]*>)?\((?:[^;]*\)[^;()=]*\{\}?|[^;()]*,|)$/;
const STATEMENT =
  /^\s*(?:if|else|for|foreach|while|switch|catch|return|throw|new|await|yield|do|try|with|using|lock|case|match|defer|go|assert|raise|print)\b/;
const MAX_SIGNATURE_LINES = 12;

/** A parameter list that runs over several lines, as one. */
function wholeSignature(lines: readonly string[], start: number): string {
  let text = lines[start] ?? '';
  const isOpen = (): boolean => text.split('(').length > text.split(')').length && !/[{:]$/.test(text);
  for (let at = start + 1; isOpen() && at < start + MAX_SIGNATURE_LINES && at < lines.length; at++) {
    const next = lines[at]?.trim() ?? '';
    text = next.startsWith(')') ? text.replace(/,$/, '') + next : text + (text.endsWith('(') ? '' : ' ') + next;
  }
  return text;
}

/** The lines inside block comments and triple-quoted strings, blanked. */
function withoutBlocks(lines: readonly string[]): string[] {
  let closer: string | undefined;
  return lines.map((line) => {
    const inside = closer !== undefined;
    if (closer) closer = line.includes(closer) ? undefined : closer;
    else if (/^\s*\/\*/.test(line) && !line.includes('*/')) closer = '*/';
    else closer = ['"""', "'''"].find((quotes) => line.split(quotes).length % 2 === 0);
    return inside ? '' : line.trimEnd();
  });
}

function headings(lines: readonly string[]): Signature[] {
  let fenced = false;
  return lines.flatMap((text, at) => {
    if (/^\s*(?:```|~~~)/.test(text)) fenced = !fenced;
    return !fenced && /^#{1,6} /.test(text) ? { line: at + 1, text } : [];
  });
}

/** The declarations of a source file, found by their look and not by a parser. For Markdown, the headings. */
export function outline(source: string, fileName = ''): Signature[] {
  const raw = source.split(/\r\n?|\n/);
  if (/\.(?:md|mdx|markdown)$/i.test(fileName)) return headings(raw);
  const lines = withoutBlocks(raw);
  return lines.flatMap((line, at) => {
    const declared = matchLine(DECLARATION, line);
    if (!declared && (STATEMENT.test(line) || line.length > 300)) return [];
    const text = line.includes('(') ? wholeSignature(lines, at) : line;
    const braced =
      lines[at + 1]?.trim() === '{' && indentOf(lines[at + 1] ?? '') === indentOf(line) ? `${text} {` : text;
    if (!declared && !(braced.endsWith('{') && matchLine(CALLABLE, braced) && !/=>|\bfunction\b/.test(text))) return [];
    return { line: at + 1, text: text.replace(/\s*(?:=> )?[{:]$/, '').slice(0, 240) };
  });
}
