import { join } from 'node:path';
import { asFields, asText } from '../../../hooks/history/model.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { findFiles } from '../../shared/transcripts/reader.ts';
import {
  asCount,
  asIds,
  asTime,
  type BilledRequest,
  type Opening,
  splitWrites,
  type Tokens,
  type UsageReader,
} from '../../shared/transcripts/usage.ts';
import { claudeHome } from '../home.ts';

const SUBAGENT_FILE = /[\\/]agent-([^\\/]+)\.jsonl$/;
const SUBAGENT_FOLDER = /([^\\/]+)[\\/]subagents[\\/]/;
/** This reaches `<project>/<conversation>/subagents/`, and folders inside that. */
const SUBAGENT_DEPTH = 5;

function tokensOf(usage: Row): Tokens {
  const written = asFields(usage.cache_creation);
  const forAnHour = asCount(written.ephemeral_1h_input_tokens);
  const allWrites = usage.cache_creation_input_tokens ?? asCount(written.ephemeral_5m_input_tokens) + forAnHour;
  return {
    input: asCount(usage.input_tokens),
    ...splitWrites(allWrites, forAnHour),
    cacheRead: asCount(usage.cache_read_input_tokens),
    output: asCount(usage.output_tokens),
  };
}

/** Some versions log a subagent's messages in the parent's file too, each inside a row of progress. */
function unwrap(row: Row): { reply: Row; subagent?: string } {
  if (row.type !== 'progress')
    return { reply: row, subagent: row.isSidechain === true ? asText(row.agentId) : undefined };
  const data = asFields(row.data);
  return { reply: asFields(data.message), subagent: asText(data.agentId ?? row.parentToolUseID) };
}

/** Each content block is a row that repeats the usage, and the count of the output grows from one to the next. */
function read(path: string, skipped: number[]): BilledRequest[] {
  const requests = new Map<unknown, BilledRequest>();
  for (const [row] of readJsonLines(path, skipped, ['"usage"'])) {
    const { reply, subagent } = unwrap(row);
    const { id, model, usage } = asFields(reply.message);
    if (reply.type !== 'assistant' || !usage) continue;
    const tokens = tokensOf(asFields(usage));
    const known = requests.get(id);
    if (!known) {
      const time = asTime(reply.timestamp ?? row.timestamp);
      requests.set(id ?? {}, { ids: asIds(id), tokens, model: asText(model) || undefined, time, subagent });
    } else if (tokens.output > known.tokens.output) known.tokens = tokens;
  }
  return [...requests.values()];
}

function open(path: string, rows: Iterable<Row>): Opening {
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

export const usage: UsageReader = {
  read,
  open,
  subagents: {
    find: (machine) => subagentsIn(join(claudeHome(machine), 'projects')),
    of: (path) => subagentsIn(join(path.replace(/\.jsonl$/, ''), 'subagents')),
  },
};
