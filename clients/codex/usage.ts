import { type ModelRequest, modelRequest, splitContext, type Tier, type Tokens } from '../../hooks/billing/request.ts';
import { type Row, readJsonLines } from '../../hooks/platform/json-lines.ts';
import { asFields, asText } from '../../hooks/values.ts';
import type { Opening } from '../shared/transcripts/reader.ts';

const CUES = ['"token_', '"turn_context"', '"session_meta"', '"thread_settings"'];

const SPEEDS = new Map<unknown, Tier['speed']>([
  ['priority', 'fast'],
  ['fast', 'fast'],
  ['flex', 'flex'],
]);

function tokensOf(usage: unknown): Tokens {
  const { input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens } = asFields(usage);
  return splitContext({
    context: input_tokens,
    cacheRead: cached_input_tokens,
    cacheWrite: cache_write_input_tokens,
    output: output_tokens,
  });
}

function signatureOf({ input, cacheWrite5m, cacheRead, output }: Tokens): string {
  return `${input + cacheWrite5m}-${cacheRead}-${output}`;
}

/**
 * Returns a function to be given each row. It answers with the request that the row is the first to log. Newer versions
 * log each one twice: as a `token_usage_record`, and then as a `token_count`.
 */
export function trackRequests(): (row: Row) => ModelRequest | undefined {
  let recorded: ModelRequest | undefined;
  let model: string | undefined;
  let speed: Tier['speed'];
  let firstThread = '';
  let lastTotal = '';
  return (row) => {
    const payload = asFields(row.payload);
    // A fork opens with its own record, and goes on with the copy of each ancestor's.
    if (row.type === 'session_meta') firstThread = asText(payload.forked_from_id ?? payload.id);
    if (row.type === 'turn_context' || row.type === 'token_usage_record') model = asText(payload.model) || model;
    if (payload.thread_settings) speed = SPEEDS.get(asFields(payload.thread_settings).service_tier);
    const requestOf = (id: unknown, usage: unknown): ModelRequest => ({
      ...modelRequest({ id, tokens: tokensOf(usage), model, time: row.timestamp }),
      speed,
    });
    if (row.type === 'token_usage_record') {
      recorded = requestOf(payload.response_id, payload.usage);
      return recorded;
    }
    if (payload.type !== 'token_count' || !payload.info) return undefined;
    const { last_token_usage: last, total_token_usage: total } = asFields(payload.info);
    // The last count is sometimes written again. The running total tells that from a new one.
    const running = total ? signatureOf(tokensOf(total)) : '';
    if (running && running === lastTotal) return undefined;
    lastTotal = running;
    // A count has no id, but a fork copies the running total with it.
    const id = firstThread && running && `${firstThread}:${running}`;
    const counted = requestOf(id, last);
    const isRepeat = recorded && signatureOf(recorded.tokens) === signatureOf(counted.tokens);
    if (isRepeat) recorded?.ids.push(...counted.ids);
    recorded = undefined;
    return isRepeat ? undefined : counted;
  };
}

export function readBilled(path: string, skipped: number[]): ModelRequest[] {
  const requestIn = trackRequests();
  return [...readJsonLines(path, skipped, CUES)].flatMap(([row]) => requestIn(row) ?? []);
}

export function readOpening(_path: string, [first]: Iterable<Row>): Opening {
  if (first?.type !== 'session_meta') return {};
  const { id, forked_from_id, source } = asFields(first.payload);
  const { subagent } = asFields(source);
  return {
    id: asText(id) || undefined,
    forkedFrom: asText(forked_from_id) || undefined,
    parent: subagent ? asText(asFields(asFields(subagent).thread_spawn).parent_thread_id) : undefined,
  };
}
