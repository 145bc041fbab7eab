/** One program of a pipeline, as typed. */
export interface Words {
  words: string[];
  /** Its standard output goes to a file, so none of it is in the tool's result. */
  redirected: boolean;
}

const OPERATOR = /\|\||&&|\|&|;;|[;|\n()]|&(?!>)/y;
const REDIRECT = /(\d*|&)(<<<|<<-?|>>|>\||[<>]&|[<>](?!\())/y;
const BARE = /[^\s;|&()<>'"\\`$]+/y;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOf(text: string, closer: string, from: number): number {
  const end = text.indexOf(closer, from);
  return end < 0 ? text.length : end;
}

/** The index after the parenthesis that closes the one at `open`. */
function skipGroup(text: string, open: number): number {
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '(') depth++;
    else if (text[at] === ')' && --depth === 0) return at + 1;
  }
  return text.length;
}

function readDoubleQuoted(text: string, from: number): [string, number] {
  let value = '';
  let at = from;
  while (at < text.length && text[at] !== '"') {
    if (text[at] === '\\' && /["\\$`]/.test(text[at + 1] ?? '')) at++;
    const end = text.startsWith('$(', at) ? skipGroup(text, at + 1) : at + 1;
    value += text.slice(at, end);
    at = end;
  }
  return [value, at + 1];
}

/** One quoted, escaped, substituted or bare part of a word. Substitutions stay as typed. */
function readPart(text: string, at: number): [string, number] | undefined {
  const upTo = (end: number): [string, number] => [text.slice(at, end), end];
  const char = text[at];
  if (char === '"') return readDoubleQuoted(text, at + 1);
  if (char === "'") {
    const end = endOf(text, "'", at + 1);
    return [text.slice(at + 1, end), end + 1];
  }
  if (char === '\\') return [text[at + 1] === '\n' ? '' : (text[at + 1] ?? ''), at + 2];
  if (char === '`') return upTo(endOf(text, '`', at + 1) + 1);
  if (text[at + 1] === '(' && '$<>'.includes(char ?? ' ')) return upTo(skipGroup(text, at + 1));
  if (char === '$') return upTo(at + 1);
  const bare = matchAt(BARE, text, at);
  return bare ? upTo(at + bare[0].length) : undefined;
}

function readWord(text: string, from: number): [string, number] {
  let word = '';
  let at = from;
  for (let part = readPart(text, at); part; part = readPart(text, at)) {
    word += part[0];
    at = part[1];
  }
  return [word, at];
}

function skipHeredocs(text: string, from: number, delimiters: string[]): number {
  let at = from;
  for (const delimiter of delimiters) {
    while (at < text.length) {
      const end = endOf(text, '\n', at);
      const line = text.slice(at, end);
      at = end + 1;
      if (line.trim() === delimiter) break;
    }
  }
  return at;
}

/** Splits shell text into pipelines of words. It never fails: an unclosed quote runs to the end. */
export function splitPipelines(text: string): Words[][] {
  const pipelines: Words[][] = [];
  const heredocs: string[] = [];
  let stage: Words = { words: [], redirected: false };
  let piped = false;
  const endStage = (pipes: boolean): void => {
    if (stage.words.length > 0) {
      if (!piped || pipelines.length === 0) pipelines.push([]);
      pipelines.at(-1)?.push(stage);
      piped = false;
    }
    piped ||= pipes;
    stage = { words: [], redirected: false };
  };
  const redirects = text.includes('>') || text.includes('<');
  let at = 0;
  while (at < text.length) {
    const operator = matchAt(OPERATOR, text, at)?.[0];
    const redirect = redirects && matchAt(REDIRECT, text, at);
    if (operator) {
      endStage(operator === '|' || operator === '|&');
      at = operator === '\n' ? skipHeredocs(text, at + 1, heredocs.splice(0)) : at + operator.length;
    } else if (redirect) {
      const [whole, stream = '', kind = ''] = redirect;
      at += whole.length;
      while (text[at] === ' ') at++;
      const [target, end] = readWord(text, at);
      at = end;
      if (kind === '<<' || kind === '<<-') heredocs.push(target);
      const toFile = kind[0] === '>' && kind !== '>&' && !/^\/dev\/std/.test(target);
      if (toFile && ['', '1', '&'].includes(stream)) stage.redirected = true;
    } else if (text[at] === '#') at = endOf(text, '\n', at);
    else if (text.startsWith('\\\n', at)) at += 2;
    else {
      const [word, end] = readWord(text, at);
      if (end > at) stage.words.push(word);
      at = Math.max(end, at + 1);
    }
  }
  endStage(false);
  return pipelines;
}
