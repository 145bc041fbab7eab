import { MAX_LINE, type Reducer } from './reducer.ts';

/** Shortens ruled lines and banners, which mean the same at any length. */
export const shortenRules: Reducer = (lines, { search }) => {
  const shorten = (line: string): string =>
    line.length > MAX_LINE ? line : line.replace(/(?<=^\s*|\s)([-=_*#~!.─━═⎯])\1{6,}(?=\s|$)/g, '$1$1$1');
  return search ? undefined : { lines: lines.map((line) => (/[-=_*#~!.─━═⎯]{7}/.test(line) ? shorten(line) : line)) };
};
