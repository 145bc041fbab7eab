import { dirname, join } from 'node:path';
import { type ModelRequest, modelRequest, splitContext } from '../../hooks/billing/request.ts';
import { type Row, readFirstRow, readJsonLines } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { findFiles, type Opening, sum, type TranscriptReader } from '../shared/transcripts/reader.ts';
import { geminiHome } from './home.ts';

/** The folder is named by the id of the conversation that started the subagent. */
const SUBAGENT_FILE = /[\\/]chats[\\/]([^\\/]+)[\\/][^\\/]+\.jsonl$/;

export function requestIn(message: Row): ModelRequest {
  const { input, output, thoughts, cached } = asFields(message.tokens);
  const tokens = splitContext({ context: input, cacheRead: cached, output: sum(output, thoughts) });
  return modelRequest({ id: message.id, model: message.model, time: message.timestamp, tokens });
}

/** A message is written again whenever it changes, and stays in the file when it is rewound or compressed away. */
export function readBilled(path: string, skipped: number[]): ModelRequest[] {
  const requests = new Map<unknown, ModelRequest>();
  for (const [row] of readJsonLines(path, skipped, ['"tokens"']))
    for (const message of [row, ...asRows(row.messages ?? asFields(row.$set).messages)])
      if (message.tokens) requests.set(message.id ?? {}, requestIn(message));
  return [...requests.values()];
}

export function readOpening(path: string, [first]: Iterable<Row>): Opening {
  const parent = first?.kind === 'subagent' ? (SUBAGENT_FILE.exec(path)?.[1] ?? '') : undefined;
  return { id: asText(first?.sessionId), parent };
}

const subagentsIn = (folder: string): string[] => findFiles(folder, 3, SUBAGENT_FILE).map(({ path }) => path);

export const subagents: TranscriptReader['subagents'] = {
  find: (machine) => subagentsIn(join(geminiHome(machine), 'tmp')),
  of: (path) => {
    const id = asText(readFirstRow(path)?.sessionId);
    return id ? subagentsIn(join(dirname(path), id)) : [];
  },
};
