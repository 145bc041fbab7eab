import { join } from 'node:path';
import type { Writer } from './text.ts';

/** Invented conversations, in the rows that Claude Code and Codex write. */

export interface Project {
  cwd: string;
  files: { path: string; text: string }[];
}

export interface Plan {
  client: 'claude' | 'codex';
  id: string;
  project: Project;
  start: number;
  bytes: number;
  /** The first request. */
  opening: string;
  /** The share of the later requests that follow a prompt. */
  followUps: number;
}

/** One request to the model, with the tool call that it made. */
interface Step {
  id: string;
  prompt?: string;
  reply: string;
  /** The client's opaque record of the model's thinking. */
  signature: string;
  tool: 'Read' | 'Edit' | 'Bash';
  input: Record<string, string>;
  command: string;
  output: string;
  cached: number;
}

const NEW_TOKENS = 1400;
const OUTPUT_TOKENS = 200;
/** The context grows for this many requests, and then starts over. */
const REQUESTS_PER_WINDOW = 120;

function inventCall(write: Writer, { cwd, files }: Project): Pick<Step, 'tool' | 'input' | 'command' | 'output'> {
  const { path, text } = write.pick(files);
  const file_path = join(cwd, path);
  const kind = write.random();
  if (kind < 0.3) return { tool: 'Read', input: { file_path }, command: `cat ${path}`, output: text };
  if (kind < 0.5) {
    const input = { file_path, old_string: write.source(3), new_string: write.source(8) };
    const command = `cat > ${path} <<'EOF'\n${input.new_string}\nEOF`;
    return { tool: 'Edit', input, command, output: `The file ${file_path} has been updated.` };
  }
  const { command, output } = write.shell(Math.ceil(250 ** write.random()));
  return { tool: 'Bash', input: { command }, command, output };
}

function claudeRows({ id, prompt, reply, signature, tool, input, output, cached }: Step): object[] {
  const usage = {
    input_tokens: 3,
    cache_creation_input_tokens: NEW_TOKENS,
    cache_read_input_tokens: cached,
    output_tokens: OUTPUT_TOKENS,
  };
  const blocks = [
    { type: 'thinking', thinking: '', signature },
    { type: 'text', text: reply },
    { type: 'tool_use', id: `toolu_${id}`, name: tool, input },
  ];
  const result = { type: 'tool_result', tool_use_id: `toolu_${id}`, content: output };
  return [
    ...(prompt ? [{ type: 'user', message: { role: 'user', content: prompt } }] : []),
    ...blocks.map((block) => ({
      type: 'assistant',
      message: { id: `msg_${id}`, model: 'claude-opus-4-6', role: 'assistant', content: [block], usage },
    })),
    { type: 'user', message: { role: 'user', content: [result] }, toolUseResult: { stdout: output } },
  ];
}

function codexRows({ id, prompt, reply, signature, command, output, cached }: Step): object[] {
  const item = (payload: object): object => ({ type: 'response_item', payload });
  const event = (payload: object): object => ({ type: 'event_msg', payload });
  const usage = { input_tokens: cached + NEW_TOKENS, cached_input_tokens: cached, output_tokens: OUTPUT_TOKENS };
  const asked = [
    item({ type: 'message', role: 'user', content: [{ type: 'input_text', text: prompt }] }),
    event({ type: 'user_message', message: prompt }),
  ];
  return [
    ...(prompt ? asked : []),
    item({ type: 'reasoning', summary: [], encrypted_content: signature }),
    item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply }] }),
    item({ type: 'function_call', call_id: id, name: 'exec_command', arguments: JSON.stringify({ cmd: command }) }),
    { type: 'token_usage_record', payload: { response_id: `resp_${id}`, model: 'gpt-5.4', usage } },
    event({ type: 'item_completed', item: { type: 'CommandExecution', id, aggregated_output: output } }),
    item({ type: 'function_call_output', call_id: id, output }),
  ];
}

export function placeOf({ client, id, project, start }: Plan): string {
  if (client === 'claude') return join('.claude/projects', project.cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);
  const time = new Date(start).toISOString().slice(0, 19).replaceAll(':', '-');
  return join('.codex/sessions', ...time.slice(0, 10).split('-'), `rollout-${time}-${id}.jsonl`);
}

export function inventTranscript(write: Writer, { client, id, project, start, bytes, opening, followUps }: Plan) {
  const { cwd } = project;
  const lines: string[] = [];
  let size = 0;
  let parentUuid: string | null = null;
  const add = (row: object): void => {
    const uuid = write.uuid();
    const links = client === 'claude' ? { uuid, parentUuid, sessionId: id, cwd } : {};
    const line = `${JSON.stringify({ timestamp: new Date(start + lines.length * 2000), ...links, ...row })}\n`;
    lines.push(line);
    size += line.length;
    parentUuid = uuid;
  };
  if (client === 'codex') add({ type: 'session_meta', payload: { id, cwd, source: 'cli' } });
  let requests = 0;
  for (; size < bytes; requests++) {
    const later = write.random() < followUps ? write.prose(1 + write.below(4)) : undefined;
    const step: Step = {
      id: write.hash(20),
      prompt: requests === 0 ? opening : later,
      reply: write.prose(1 + write.below(4)),
      signature: write.hash(40).repeat(25),
      cached: 20_000 + (requests % REQUESTS_PER_WINDOW) * NEW_TOKENS,
      ...inventCall(write, project),
    };
    (client === 'claude' ? claudeRows : codexRows)(step).forEach(add);
  }
  return { text: lines.join(''), requests, end: start + lines.length * 2000 };
}
