import { countTokens, type ModelRequest, modelRequest } from '../../hooks/billing/request.ts';
import { type Row, readJsonLines } from '../../hooks/platform/json-lines.ts';
import { asFields } from '../../hooks/values.ts';

/** Takes a reply, or the row of a compaction. */
export function requestIn(message: Row, row: Row): ModelRequest {
  const { responseId: id, model, timestamp: time = row.timestamp } = message;
  return modelRequest({ id, model, time, tokens: countTokens(asFields(message.usage)) });
}

/** The branches that were left were paid for too, and so was the summary of a compaction. */
export function readBilled(path: string, skipped: number[]): ModelRequest[] {
  const requests: ModelRequest[] = [];
  for (const [row] of readJsonLines(path, skipped, ['"usage"'])) {
    const message = row.type === 'compaction' ? { model: requests.at(-1)?.model, ...row } : asFields(row.message);
    if (message.usage && (row.type === 'compaction' || message.role === 'assistant'))
      requests.push(requestIn(message, row));
  }
  return requests;
}
