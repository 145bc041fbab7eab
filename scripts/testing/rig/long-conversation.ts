import type { Driver, Turn } from './driver.ts';
import type { Call, Move } from './model.ts';
import { sourceFile } from './samples.ts';
import type { Sandbox } from './sandbox.ts';

/** A conversation that is worth carrying under the default settings, and what must and must not survive that. */

export const FIRST_TASK = 'Speed up the cart';
export const DECISION = 'Option B is an index on the owner column';
export const OLD_FACT = 'the staging port is 40417';
export const THOUGHT = 'Perhaps the planner is at fault';
/** Of the line that the person sees. */
export const CARRIED = 'carried the history';

/** Together about 80,000 tokens, which is worth carrying from a cold cache. */
export const FEW_PARTS = 10;
/** Twice that is worth carrying from a warm one, and is still less than any client compacts at. */
const PARTS = 20;
const PART_CHARS = 30_000;

export function decide(): Required<Pick<Turn, 'prompt' | 'steps'>>[] {
  return [
    { prompt: FIRST_TASK, steps: [`Option A is a cache. ${DECISION}. Which?`] },
    { prompt: 'Go with B', steps: ['Agreed.'] },
  ];
}

/** The steps of one long turn. The old fact is in the middle of `part0.ts`, the first file that it reads. */
export function readParts(driver: Driver, sandbox: Sandbox, count = PARTS): Move[] {
  const half = sourceFile(PART_CHARS / 2);
  const read = (name: string, text: string): Call => driver.read(sandbox.write(`app/${name}`, text));
  const parts = Array.from({ length: count }, (_, at) => ({
    ...read(`part${at}.ts`, `${half}\n// ${at === 0 ? OLD_FACT : `part ${at}`}\n${half}\n`),
    thinking: THOUGHT,
  }));
  return [...parts, 'All parts are read.'];
}

/** The file that a carry, a map or a working state names. */
export function historyFileIn(text: string): string {
  const path = /: (\/.*history-[\w-]+\.txt)/.exec(text)?.[1];
  if (!path) throw new Error(`no history file is named in: ${text.slice(-300)}`);
  return path;
}
