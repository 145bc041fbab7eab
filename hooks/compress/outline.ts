import { anyOf, matchLine } from './reducer.ts';

export interface Signature {
  /** Counted from 1. */
  line: number;
  text: string;
}

const MODIFIERS =
  '(?:(?:export|default|declare|abstract|async|pub(?:\\([a-z ]+\\))?|public|private|protected|internal|static|final|sealed|open|override|unsafe|extern|inline|virtual|data|suspend|partial|readonly|local|const(?= (?:fn|enum))) )*';
const KEYWORDS =
  'function\\*?|class|interface|enum|struct|union|trait|impl|namespace|module|mod|def[pm]?|defmodule|fn|fun|func|record|object|protocol|extension|sub|macro_rules!';

const DECLARATION = anyOf(
  new RegExp(`^\\s*${MODIFIERS}(?:${KEYWORDS})(?:[ <]\\s*[\\w$(<'":*]|\\* ?\\w)|^\\s*def \\S`),
  new RegExp(`^\\s*${MODIFIERS}type [\\w$]+(?:<|\\[| =| \\S+(?: \\{)?$| func| struct| interface)`),
  /^(?:const|let|var) [\w$]+.*= (?:async )?(?:function|class|<|\(.*=>|\((?:\{|\w+,)?$|[\w$]+ =>)/,
  /^\s*export (?:declare )?(?:const|let|var|default|type \{|[={*])|^\s*(?:local )?[\w$.]+ ?[=:] +(?:async )?function\b|^\w+\.prototype\.\w+ =$/,
  /^\s*(?:module\.)?exports\b\S* = (?!.*void 0;$)|^Object\.defineProperty\(exports, .(?!__esModule)/,
  /^(?:\w+\.[\w.]+|(?: {2,4}|\t)(?:(?:private|public|static|readonly) )*#?\w+) = (?:async )?\(.*=>/,
);
/** A variable of a struct's type, or a name that is declared ahead, is no definition. */
const MENTION = /^\s*(?:extern |static )?(?:struct|union|enum|class) [^({:]*(?:;$|\w \**\w+ = )/;
/** What stands before a parameter list: the type and modifiers if there are any, and the name. */
const HEAD =
  /^\s*((?:(?:[\w$:<>[\],.*&?@]+|\(\w+ ?\*?\)) +){0,10})[*&]*([\w$:~#]+|\[[\w.]+\]|[\w:]*operator ?[^\w\s(]+)\??(?:<.*?>)? *\(/;
const STATEMENT =
  /^\s*(?:if|else|elif|elseif|synchronized|for|foreach|while|switch|catch|return|throw|new|await|yield|do|try|with|using|lock|case|match|defer|go|assert|raise|print|import|#(?:if|elif|define))(?![\w$]|\(\w*\??:)|^\s*[*#:?&]+ /;
const MAX_SIGNATURE_LINES = 20;

/** The index after the bracket that closes the first one, or 0 if none does. */
function endOfParameters(text: string, from: number): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    if (text[at] === '(') depth++;
    if (text[at] === ')' && --depth === 0) return at + 1;
  }
  return 0;
}

/** A parameter list that runs over several lines as one, and the index of the line after it. */
function wholeSignature(lines: readonly string[], start: number): { text: string; end: number } {
  let text = lines[start] ?? '';
  let end = start + 1;
  const isOpen = (): boolean => text.split('(').length > text.split(')').length && !/(?:\)|=>) ?\{$/.test(text);
  for (; isOpen() && end < start + MAX_SIGNATURE_LINES && end < lines.length; end++) {
    const next = lines[end]?.trim().replace(/^\/[/*].*/, '') ?? '';
    text = next.startsWith(')') ? text.replace(/,$/, '') + next : text + (text.endsWith('(') ? '' : ' ') + next;
  }
  return { text, end };
}

/** Methods, and functions in the C family: a name and parameters before a body, or with a type and none. */
function isCallable(text: string, next: string): boolean {
  const [head, type, name] = matchLine(HEAD, text) ?? [];
  const end = head ? endOfParameters(text, head.length - 1) : 0;
  if (end === 0 || name === 'function' || /\b(?:func|new|await) |[,:] $/.test(type ?? '')) return false;
  const rest = text.slice(end).replace(/\s+\/[/*].*/, '');
  if (/^(?:: [^=]*(?:=>.*)?[;{]$|: [\w<>[\] |]+$|[\w\s,.<>&-]*\{)/.test(rest) || /^ : \w+\(/.test(rest)) return true;
  if (/^[\w ]*$/.test(rest) && /^\s*(?:\{|throws |: \w+\(|__\w)/.test(next)) return true;
  return (type !== '' || name === 'constructor') && /^[\w ,]*(?:= \w+)?;|^ __\w/.test(rest);
}

/** The lines inside block comments, Perl's documentation and triple-quoted strings, blanked. */
function withoutBlocks(lines: readonly string[]): string[] {
  let closer: string | undefined;
  return lines.map((line) => {
    const inside = closer !== undefined;
    if (closer) closer = line.includes(closer) || line === '=end' ? undefined : closer;
    else if (/^\s*\/\*/.test(line) && !line.includes('*/')) closer = '*/';
    else if (/^=(?:head|pod|over|item|begin)/.test(line)) closer = '=cut';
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
  // In these languages a keyword starts every function, so what only looks like one is a call.
  const hasKeywords = /\.(?:py|rb|rs|go|lua|p[lm]|exs?)$/.test(fileName);
  let resume = 0;
  return lines.flatMap((line, at) => {
    const declared = matchLine(DECLARATION, line) && !MENTION.test(line);
    if (!declared && (hasKeywords || at < resume || STATEMENT.test(line) || !matchLine(HEAD, line))) return [];
    const { text, end } = wholeSignature(lines, at);
    if (!declared && !isCallable(text, lines[end] ?? '')) return [];
    resume = end;
    return { line: at + 1, text: text.replace(/\s*(?:=> )?[{:]$/, '').slice(0, 240) };
  });
}
