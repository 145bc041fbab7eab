import { join } from 'node:path';
import { contextOf, type ModelRequest, modelRequest } from '../../../hooks/billing/request.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { findFiles, type Opening, sum, type TranscriptReader } from '../../shared/transcripts/reader.ts';
import { claudeHome } from '../home.ts';
import { ATTENDED_HOST } from '../marks.ts';
import { tokensOf } from '../tokens.ts';

const SUBAGENT_FILE = /[\\/]agent-([^\\/]+)\.jsonl$/;
const SUBAGENT_FOLDER = /([^\\/]+)[\\/]subagents[\\/]/;
/** This reaches `<project>/<conversation>/subagents/`, and folders inside that. */
const SUBAGENT_DEPTH = 5;

/** Around a question to the advisor the model makes several passes. The top-level counts are then their sum. */
function passesIn(usage: Row): Row[] {
  const passes = asRows(usage.iterations).filter(({ type }) => type === 'message');
  const contextIn = (counts: Row): number => contextOf(tokensOf(counts));
  return passes.length > 1 && sum(...passes.map(contextIn)) === contextIn(usage) ? passes : [];
}

/** Each content block is a row that repeats the usage, and the count of the output grows from one to the next. */
export function requestIn(row: Row, known?: ModelRequest): ModelRequest {
  const { id, model, usage } = asFields(row.message);
  const counts = asFields(usage);
  const isLatest = usage && tokensOf(usage).output >= (known?.tokens.output ?? 0);
  if (known && !isLatest) return known;
  return {
    ...(known ?? modelRequest({ id, model, time: row.timestamp })),
    tokens: tokensOf(passesIn(counts).at(-1) ?? usage),
    speed: counts.speed === 'fast' ? 'fast' : undefined,
    isRegional: counts.inference_geo === 'us',
  };
}

/** The passes before a reply's last, and the advisor's answers. Those have the reply's region, but not its speed. */
function requestsBefore(last: ModelRequest, usage: Row): ModelRequest[] {
  const passes = passesIn(usage).map((pass) => ({ ...last, awaitsPerson: false, tokens: tokensOf(pass) }));
  const answers = asRows(usage.iterations).filter(({ type }) => type === 'advisor_message');
  const advice = answers.map((answer, at) => ({
    ...modelRequest({ time: last.time, agent: 'advisor', model: answer.model, tokens: tokensOf(answer) }),
    ids: last.ids.map((id) => `${id} advice ${at}`),
    isRegional: last.isRegional,
  }));
  return [...passes.slice(0, -1), ...advice];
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
  const requests = new Map<unknown, ModelRequest[]>();
  for (const [row] of readJsonLines(path, skipped, ['"usage"'])) {
    const { reply, agent } = unwrap(row);
    const { id, usage, content } = asFields(reply.message);
    if (reply.type !== 'assistant' || !usage) continue;
    const known = requests.get(id)?.at(-1);
    const last = requestIn(reply, known);
    const hasCall = known?.awaitsPerson === false || asRows(content).some(({ type }) => type === 'tool_use');
    last.awaitsPerson = !hasCall && !isHeadless(row);
    if (last === known) continue;
    last.agent = agent;
    requests.set(id ?? {}, [...requestsBefore(last, asFields(usage)), last]);
  }
  return [...requests.values()].flat();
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
