import { join } from 'node:path';
import { type ModelRequest, modelRequest } from '../../../hooks/billing/request.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { findFiles, type Opening, type TranscriptReader } from '../../shared/transcripts/reader.ts';
import { claudeHome } from '../home.ts';
import { ATTENDED_HOST } from '../marks.ts';
import { tokensOf } from '../tokens.ts';

const SUBAGENT_FILE = /[\\/]agent-([^\\/]+)\.jsonl$/;
const SUBAGENT_FOLDER = /([^\\/]+)[\\/]subagents[\\/]/;
/** This reaches `<project>/<conversation>/subagents/`, and folders inside that. */
const SUBAGENT_DEPTH = 5;

/** Each content block is a row that repeats the usage, and the count of the output grows from one to the next. */
export function requestIn(row: Row, known?: ModelRequest): ModelRequest {
  const { id, model, usage } = asFields(row.message);
  const tokens = tokensOf(usage);
  if (!known) return modelRequest({ id, model, time: row.timestamp, tokens });
  return usage && tokens.output >= known.tokens.output ? { ...known, tokens } : known;
}

export function isHeadless({ entrypoint = 'cli' }: Row): boolean {
  return entrypoint !== 'cli' && !ATTENDED_HOST.test(asText(entrypoint));
}

/** Some versions log a subagent's messages in the parent's file too, each inside a row of progress. */
function unwrap(row: Row): { reply: Row; agent?: string } {
  if (row.type !== 'progress') return { reply: row, agent: row.isSidechain === true ? asText(row.agentId) : undefined };
  const data = asFields(row.data);
  return {
    reply: { timestamp: row.timestamp, ...asFields(data.message) },
    agent: asText(data.agentId ?? row.parentToolUseID),
  };
}

export function readBilled(path: string, skipped: number[] = []): ModelRequest[] {
  const requests = new Map<unknown, ModelRequest>();
  for (const [row] of readJsonLines(path, skipped, ['"usage"'])) {
    const { reply, agent } = unwrap(row);
    const { id, usage, content } = asFields(reply.message);
    if (reply.type !== 'assistant' || !usage) continue;
    const known = requests.get(id);
    const hasCall = known?.awaitsPerson === false || asRows(content).some(({ type }) => type === 'tool_use');
    requests.set(id ?? {}, { ...requestIn(reply, known), agent, awaitsPerson: !hasCall && !isHeadless(row) });
  }
  return [...requests.values()];
}

export function readOpening(path: string, rows: Iterable<Row>): Opening {
  const id = SUBAGENT_FILE.exec(path)?.[1];
  if (!id) return {};
  const folder = SUBAGENT_FOLDER.exec(path)?.[1];
  if (folder) return { id, parent: folder };
  // Older versions keep these files beside the conversations' own.
  for (const { sessionId } of rows) if (sessionId) return { id, parent: asText(sessionId) };
  return { id, parent: '' };
}

const subagentsIn = (folder: string): string[] =>
  findFiles(folder, SUBAGENT_DEPTH, SUBAGENT_FILE).map(({ path }) => path);

export const subagents: TranscriptReader['subagents'] = {
  find: (machine) => subagentsIn(join(claudeHome(machine), 'projects')),
  of: (path) => subagentsIn(join(path.replace(/\.jsonl$/, ''), 'subagents')),
};
