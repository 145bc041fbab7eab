import type { Entry } from '../../../hooks/history/model.ts';
import { asFields, asText } from '../../../hooks/values.ts';
import { kindOf, type ToolTable } from '../tools.ts';

export interface Result {
  output: string;
  isError?: boolean;
  exitCode?: unknown;
  declined?: boolean;
}

export function commandIn(input: unknown): string {
  const { command, cmd } = asFields(input);
  if (!Array.isArray(command)) return asText(command ?? cmd);
  const words = command.map(asText);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.join(' ');
}

/** A call as a transcript has it. `req` is the index of the request that made it. */
export interface LoggedCall {
  id?: unknown;
  name?: unknown;
  input?: unknown;
  req?: number;
}

export function startCall(tools: ToolTable, { id, name, input, req }: LoggedCall): Entry {
  const tool = asText(name) || 'unknown';
  const kind = kindOf(tools, tool);
  return {
    role: 'tool',
    tool,
    kind,
    input: input ?? {},
    ...(kind === 'shell' && { command: commandIn(input) }),
    exitCode: null,
    isError: false,
    output: '',
    req,
    ...(asText(id) && { callId: asText(id) }),
  };
}

export function finishCall(call: Entry, { output, isError, exitCode, declined }: Result): Entry {
  const code = call.kind === 'shell' && /^-?\d+$/.test(typeof exitCode === 'object' ? '' : String(exitCode));
  return {
    ...call,
    output,
    exitCode: code ? Number(exitCode) : null,
    isError: isError === true || (code && Number(exitCode) !== 0),
    ...(declined && { declined }),
  };
}

/** Calls that wait for their results, by id. Those left at the end of a transcript are records with no output. */
export type Pending = Map<unknown, Entry>;

/** A result whose call is not in the transcript is still a record. */
export function takeCall(tools: ToolTable, pending: Pending, id: unknown, name?: unknown): Entry {
  const call = pending.get(id) ?? startCall(tools, { id, name });
  pending.delete(id);
  return call;
}

/** A call that was interrupted belongs before the next prompt, not at the end of the conversation. */
export function abandonCalls(pending: Pending): Entry[] {
  const calls = [...pending.values()];
  pending.clear();
  return calls;
}
