import { estimateTokens } from '../tokens.ts';
import { abbreviate } from './abbreviate.ts';
import { type JsonNode, readDocuments, startReading, stringify } from './parse.ts';
import { writeTables } from './write-table.ts';

export interface EncodedJson {
  text: string;
  form: 'minified' | 'table' | 'abbreviated';
}

function writeMinified(documents: JsonNode[]): string {
  return documents.map(stringify).join('\n');
}

/**
 * The lossless form with the fewest tokens, the plainer on a tie. Undefined unless the text is one or more objects or
 * arrays, each ending its line and none deeper than MAX_DEPTH.
 */
export function encodeJson(text: string, options: { abbreviateKeys?: boolean } = {}): EncodedJson | undefined {
  const documents = readDocuments(startReading(text));
  if (!documents) return undefined;
  let best: EncodedJson = { text: writeMinified(documents), form: 'minified' };
  let fewest: number | undefined;
  const consider = (form: EncodedJson['form'], candidate: string | undefined): void => {
    if (candidate === undefined || candidate === best.text) return;
    fewest ??= estimateTokens(best.text);
    const tokens = estimateTokens(candidate);
    if (tokens >= fewest) return;
    best = { text: candidate, form };
    fewest = tokens;
  };
  consider('table', writeTables(documents));
  if (options.abbreviateKeys) {
    for (const write of [writeMinified, writeTables]) consider('abbreviated', abbreviate(documents, write));
  }
  return best;
}
