import type { ContextUse } from '../../hooks/conversation/events.ts';
import { readTail } from '../../hooks/platform/files.ts';

/** How a client's transcript logs a request. A marker that holds a bare quote cannot be part of a string in it. */
export interface UsageFormat {
  marker: string;
  /** The fields after the marker that add up to the tokens in context. */
  tokens: string[];
  window?: string;
}

const TAIL_BYTES = 64 * 1024;
const RECORD_BYTES = 1024;

/** The size of the last request, if that is near the transcript's end. Nothing is parsed, since most hooks ask. */
export function lastUsage(transcript: string | undefined, { marker, tokens, window }: UsageFormat): ContextUse {
  const tail = transcript ? readTail(transcript, TAIL_BYTES) : undefined;
  const at = tail?.lastIndexOf(marker) ?? -1;
  if (!tail || at < 0) return {};
  const [record = ''] = tail
    .subarray(at, at + RECORD_BYTES)
    .toString()
    .split('\n', 1);
  const field = (name: string): number => Number.parseInt(record.split(`"${name}":`, 2)[1] ?? '', 10) || 0;
  return {
    tokens: tokens.reduce((sum, name) => sum + field(name), 0) || undefined,
    window: (window && field(window)) || undefined,
  };
}
