import type { Reducer } from '../reducer.ts';

const JSON_LINE = /^\s*(?:"[^"]{0,200}": |[[\]{}]+,?$|"[^"]*",?$)/;

/** A literal in a source file looks the same, but for the lines around it. */
const CODE = /^\s*(?:\/[/*]|# |#!)|^[\w.$ :[\]]+ ?= ?[[{(]|^(?:export|return|import) /;

/** Pretty-printed JSON that does not parse, because `head` or the client has cut it. */
export function isBrokenJson(lines: readonly string[]): boolean {
  const sample = lines.slice(0, 200);
  return (
    sample.length >= 12 &&
    sample
      .filter(Boolean)
      .slice(0, 3)
      .some((line) => JSON_LINE.test(line)) &&
    sample.some((line) => line.includes('": ')) &&
    !sample.some((line) => CODE.test(line.slice(0, 200))) &&
    sample.filter((line) => JSON_LINE.test(line)).length > 0.85 * sample.length
  );
}

/** Takes out the indentation, and the line breaks inside each innermost object. */
export const tightenJson: Reducer = (lines) => {
  const out: string[] = [];
  let joinable = false;
  for (const line of lines) {
    const isJson = JSON_LINE.test(line);
    const text = isJson ? line.trimStart().replace(/^("[^"]{0,200}":) /, '$1') : line;
    if (isJson && joinable && text !== '{' && (out.at(-1)?.length ?? 0) + text.length < 200)
      out[out.length - 1] += text;
    else out.push(text);
    joinable = isJson;
  }
  return { lines: out, dropped: 'layout' };
};
