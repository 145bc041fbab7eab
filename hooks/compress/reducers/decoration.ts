import { matchLine, type Reducer } from './reducer.ts';

const RULED = /[-=_*#~!.─━═⎯]{7}/;

/** Shortens ruled lines and banners, which mean the same at any length. */
export const shortenRules: Reducer = (lines, { search }) => {
  const shorten = (line: string): string =>
    matchLine(RULED, line) ? line.replace(/(?<=^\s*|\s)([-=_*#~!.─━═⎯])\1{6,}(?=\s|$)/g, '$1$1$1') : line;
  return search ? undefined : { lines: lines.map(shorten) };
};
