/** A place in a text being read. A reader that gives up returns undefined and leaves `at` on the fault. */
export interface Cursor {
  readonly text: string;
  at: number;
  problem?: string;
}

const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const UNESCAPED = /[^"\\\x00-\x1f]*/y;

export function giveUp(cursor: Cursor, problem: string): undefined {
  cursor.problem = problem;
  return undefined;
}

/** Throws an error that names the cursor's line. */
export function reject(cursor: Cursor, problem: string | undefined = cursor.problem): never {
  const line = cursor.text.slice(0, cursor.at).split('\n').length;
  throw new Error(`line ${line}: ${problem}${cursor.at < cursor.text.length ? '' : ', but the text ends'}`);
}

/** Steps over `expected` if it comes next. */
export function take(cursor: Cursor, expected: string): boolean {
  if (!cursor.text.startsWith(expected, cursor.at)) return false;
  cursor.at += expected.length;
  return true;
}

/** Steps over a match of a sticky pattern and returns it. */
export function takeMatch(cursor: Cursor, pattern: RegExp): string | undefined {
  const start = cursor.at;
  pattern.lastIndex = start;
  if (!pattern.test(cursor.text)) return undefined;
  cursor.at = pattern.lastIndex;
  return cursor.text.slice(start, cursor.at);
}

export function skipSpace(cursor: Cursor): void {
  for (; cursor.at < cursor.text.length; cursor.at++) {
    const code = cursor.text.charCodeAt(cursor.at);
    if (code !== 32 && code !== 10 && code !== 13 && code !== 9) return;
  }
}

/** A number, `true`, `false` or `null`. */
export function readLiteral(cursor: Cursor): string | undefined {
  return takeMatch(cursor, LITERAL) ?? giveUp(cursor, 'expected a value');
}

/** A string with its quotes. A loop, because one pattern for the whole string overflows on megabytes of escapes. */
export function readString(cursor: Cursor): string | undefined {
  const { text, at: start } = cursor;
  if (text[start] !== '"') return giveUp(cursor, 'expected a string');
  cursor.at++;
  do {
    UNESCAPED.lastIndex = cursor.at;
    UNESCAPED.test(text);
    cursor.at = UNESCAPED.lastIndex;
    if (text[cursor.at] === '"') return text.slice(start, ++cursor.at);
  } while (takeMatch(cursor, ESCAPE));
  return giveUp(cursor, text[cursor.at] === '\\' ? 'invalid escape' : 'expected a closing quote');
}
