import type { ToolDefinition } from '../conversation/effects.ts';
import type { Transcript } from '../history/model.ts';
import type { Machine } from '../platform/machine.ts';

export interface Host {
  machine: Machine;
  /** The conversation that is going on, freshly opened. */
  current: () => Promise<Transcript | undefined>;
}

export type Input = Record<string, unknown>;

export interface Tool extends ToolDefinition {
  /** What it throws is shown to the model. */
  run: (host: Host, input: Input) => string | Promise<string>;
}

export const STRING = { type: 'string' };

/** Models send `12` as readily as `"12"`. */
export function textIn(input: Input, name: string): string {
  const value = input[name] ?? '';
  if (typeof value === 'object') throw new Error(`"${name}" must be a string.`);
  return String(value);
}

/** Under the size at which clients cut a result themselves. */
const PAGE_CHARS = 8000;

export function page(text: string, input: Input): string {
  const offset = Number(textIn(input, 'offset'));
  if (!Number.isInteger(offset) || offset < 0 || offset > text.length)
    throw new Error(`"offset" must be a whole number from 0 to ${text.length}.`);
  const split = /[\ud800-\udbff]/.test(text[offset + PAGE_CHARS - 1] ?? '');
  const end = offset + PAGE_CHARS + (split ? 1 : 0);
  const more = end < text.length ? `\n[tersel: ${text.length - end} more characters; repeat with offset ${end}]` : '';
  return text.slice(offset, end) + more;
}
