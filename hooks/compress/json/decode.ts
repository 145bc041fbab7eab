import { readLegend, renameKeys } from './abbreviate.ts';
import { readDocuments, startReading, stringify } from './parse.ts';
import { readLinesTable, readTable } from './read-table.ts';
import { reject, skipSpace } from './scan.ts';

/** Any form of `encodeJson` as minified JSON, one document a line. Throws `line N: cause` on damaged input. */
export function decodeJson(text: string): string {
  // No JSON string holds a raw carriage return, so one can only have come from the file's line endings.
  const cursor = startReading(text.replaceAll('\r\n', '\n'));
  skipSpace(cursor);
  const legend = readLegend(cursor);
  const documents = readLinesTable(cursor) ?? readDocuments(cursor, readTable) ?? reject(cursor);
  return documents.map((document) => stringify(legend ? renameKeys(document, legend) : document)).join('\n');
}
