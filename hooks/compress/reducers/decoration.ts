import type { Reducer } from '../reducer.ts';

/** Shortens the rules that Vitest and Biome draw beside a title. Each of their characters costs a token. */
export const shortenRules: Reducer = (lines) => ({
  lines: lines.map((line) => (/\w/.test(line) ? line.replace(/([⎯━])\1{6,}/g, '$1$1$1') : line)),
  dropped: 'layout',
});
