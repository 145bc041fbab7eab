import { hashText } from '../../hooks/compress/hash.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asText } from '../../hooks/values.ts';
import { contentText, parsedIfJson, sum } from '../shared/transcripts/reader.ts';

/** Turns the rows of Hermes's `messages` table into those that happened: each once, with plain text as its `content` and any pictures in its `parts`. */

const PARTS_PREFIX = '\0json:';
const SUMMARY_START = /^\[(?:CONTEXT COMPACTION|CONTEXT SUMMARY\]|PRIOR CONTEXT — )/;
const BEFORE_SUMMARY = /^(?:\[PRIOR CONTEXT — .*?\])?([\s\S]*?)\[END OF PRIOR CONTEXT — COMPACTION SUMMARY BELOW\]/;
const SUMMARY_END = '--- END OF CONTEXT SUMMARY — respond to the message below, not the summary above ---';

function contentOf({ content, parts }: Row): unknown {
  const text = asText(content);
  const encoded = text.startsWith(PARTS_PREFIX) ? text.slice(PARTS_PREFIX.length) : parts;
  return encoded ? parsedIfJson(encoded) : content;
}

/** To keep the roles alternating, Hermes may write a summary into a real message, before or after its text. */
function splitSummary(row: Row, text: string): Row[] {
  const [lead = '', before = ''] = BEFORE_SUMMARY.exec(text) ?? [];
  const [summary = '', ...after] = text.slice(lead.length).split(SUMMARY_END);
  const content = `${before}${after.at(-1) ?? ''}`.trim();
  const compaction = { role: 'compact', content: summary.trim(), active: row.active, timestamp: row.timestamp };
  return content || row.tool_calls ? [compaction, { ...row, content, display_kind: undefined }] : [compaction];
}

function* decoded(rows: Iterable<Row>): Generator<Row> {
  for (const row of rows) {
    // A row that is retired but not compacted was taken back, or has a copy elsewhere.
    if (row.active === 0 && row.compacted === 0) continue;
    const parts = contentOf(row);
    const content = contentText(parts);
    const hasSummary = row._compressed_summary || (row.role !== 'tool' && SUMMARY_START.test(content));
    yield* hasSummary ? splitSummary({ ...row, parts }, content) : [{ ...row, content, parts }];
  }
}

/** Compaction retires rows and writes those that it keeps again, at the start of the active ones. */
function* withoutCopies(rows: Iterable<Row>): Generator<Row> {
  const retired = new Set<string>();
  let compacted = false;
  let copying = true;
  let unannounced = false;
  for (const row of rows) {
    const key = hashText(JSON.stringify([row.role, row.content, row.tool_call_id, row.tool_calls]));
    if (row.active !== 0 && retired.size > 0 && !compacted) {
      compacted = true;
      unannounced = true;
    }
    // The same words at the same time are a copy. Later on, the same words are the user saying them again.
    const stamped = `${key} ${sum(row.timestamp)}`;
    const isCopy = retired.has(stamped) || (compacted && copying && retired.has(key));
    const isSummary = row.role === 'compact';
    const isNew = !isCopy && row.role !== 'system';
    if (compacted && isNew && !isSummary) copying = false;
    if (unannounced && isNew && !isSummary) yield { role: 'compact' };
    if (isNew) unannounced = false;
    if (row.active === 0) retired.add(key).add(stamped);
    if (!isCopy) yield row;
  }
  if (unannounced) yield { role: 'compact' };
}

export function conversationRows(rows: Iterable<Row>): Iterable<Row> {
  return withoutCopies(decoded(rows));
}
