import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { ifPresent } from '../hooks/state/files.ts';

/** How a client's transcript logs a request. A marker that holds a bare quote cannot be part of a string in it. */
export interface UsageFormat {
  marker: string;
  /** The fields after the marker that add up to the tokens in context. */
  tokens: string[];
  window?: string;
}

export interface ContextUse {
  contextTokens?: number;
  contextWindow?: number;
}

const TAIL_BYTES = 64 * 1024;
const RECORD_BYTES = 1024;

function readTail(path: string): Buffer {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(file);
  }
}

/** The size of the last request, if that is near the transcript's end. Nothing is parsed, since most hooks ask. */
export function lastUsage(transcript: string | undefined, { marker, tokens, window }: UsageFormat): ContextUse {
  const tail = transcript ? ifPresent(() => readTail(transcript)) : undefined;
  const at = tail?.lastIndexOf(marker) ?? -1;
  if (!tail || at < 0) return {};
  const [record = ''] = tail.toString('latin1', at, at + RECORD_BYTES).split('\n', 1);
  const field = (name: string): number => Number.parseInt(record.split(`"${name}":`, 2)[1] ?? '', 10) || 0;
  return {
    contextTokens: tokens.reduce((sum, name) => sum + field(name), 0) || undefined,
    contextWindow: (window && field(window)) || undefined,
  };
}

/** The same figures, from a plugin that knows them. */
export function reportedUsage({ contextTokens, contextWindow }: Record<string, unknown>): ContextUse {
  return { contextTokens: Number(contextTokens) || undefined, contextWindow: Number(contextWindow) || undefined };
}
