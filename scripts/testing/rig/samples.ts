import { modelRequest, splitContext } from '../../../hooks/billing/request.ts';
import type { RequestLog } from '../../../installer/analysis/spend/steps.ts';
/** Invented outputs that tests share. */

export const BURIED_ERROR = 'ERROR DB_FATAL_7: disk full while writing shard 41';

/** A log of about `chars` characters whose lines differ only by numbers, with one error in its middle. */
export function noisyLog(chars: number, seed = 0): string {
  const line = (at: number): string =>
    `12:${10 + (at % 50)}:07 INFO worker ${at % 7} processed batch ${seed + at} in ${(at * 37) % 900} ms`;
  const lines = Array.from({ length: Math.ceil(chars / 55) }, (_, at) => line(at));
  lines.splice(lines.length >> 1, 0, BURIED_ERROR);
  return lines.join('\n');
}

/** Source code with all that a scrub would be tempted by: trailing space, blank runs and repeated lines. */
export function sourceFile(chars: number): string {
  const block = (at: number): string =>
    `export function step${at}(input: number): number {  \n${'  input = advance(input, state);\n'.repeat(4)}\n\n\n  return input + ${at};\n}\n`;
  return Array.from({ length: Math.ceil(chars / 205) }, (_, at) => block(at))
    .join('')
    .trimEnd();
}

function newFileDiff(name: string, lines: string[]): string[] {
  const header = [`diff --git a/${name} b/${name}`, 'new file mode 100644', '--- /dev/null', `+++ b/${name}`];
  return [...header, `@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)];
}

/** A diff of about 75 KB, of which 9 KB are source and the rest a lockfile. */
export function lockfileDiff(): string {
  const locked = Array.from({ length: 1400 }, (_, at) => `    "node_modules/part-${at}": { "version": "1.${at}" },`);
  const source = Array.from({ length: 200 }, (_, at) => `export const limit${at} = scale(${at}, "unit");`);
  return [...newFileDiff('package-lock.json', locked), ...newFileDiff('src/limits.ts', source)].join('\n');
}

/** The path that a marker names. */
export function savedPath(text: string): string {
  const path = /\[tersel: .*(?:original:|read) (\/.*\.txt)\]/.exec(text)?.[1];
  if (!path) throw new Error(`no marker names a saved original in: ${text.slice(-300)}`);
  return path;
}

export function occurrences(text: string, part: string): number {
  return text.split(part).length - 1;
}

/** Requests with these counts of context, output and cached tokens, for a recording. */
export function loggedRequests(counts: number[][]): Pick<RequestLog, 'requests' | 'lacksCacheCounts'> {
  const requests = counts.map(([context, output, cacheRead]) =>
    modelRequest({ tokens: splitContext({ context, output, cacheRead }) }),
  );
  return { requests, lacksCacheCounts: counts.every((one) => one.length < 3) };
}
