import type { Capabilities } from '../../hooks/conversation/capabilities.ts';
import type { LiveConversation } from '../../hooks/conversation/conversation.ts';
import type { Effects } from '../../hooks/conversation/effects.ts';
import type {
  CompletedCall,
  ContextUse,
  Event,
  ResultEnvelope,
  ToolCallEvent,
} from '../../hooks/conversation/events.ts';
import { isObject, valueAt } from '../../hooks/values.ts';
import { builtInTool, kindOf, type ToolTable } from './tools.ts';

export type Payload = Record<string, unknown>;

export interface HookInput {
  payload: Payload;
  /** The arguments of the hook's command. */
  args: string[];
  /** What is known of the conversation before the payload is read. */
  base: Pick<LiveConversation, 'machine' | 'client' | 'capabilities'>;
}

export interface Decoded {
  conversation: LiveConversation;
  event: Event;
}

/** Translates between a client's hook protocol and `handle`. It decides nothing, and changes none of tersel's state. */
export interface Dialect {
  client: string;
  capabilities: Capabilities;
  tools: ToolTable;
  /** `undefined` for an input that tersel has no use for. */
  decode(input: HookInput): Decoded | undefined;
  /** `undefined` lets the client carry on as if there were no hook. A list is written as one line for each item. */
  encode(effects: Effects, input: HookInput & Decoded): object | undefined;
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The shell command, or else all that the tool was given. */
export function commandOf(input: unknown): string {
  return stringOf(valueAt(input, ['command'])) ?? stringOf(input) ?? JSON.stringify(input ?? {});
}

/** Text blocks as one text. With an image among them their order matters, so they are left alone. */
export function textOfBlocks(content: unknown): string | undefined {
  if (!Array.isArray(content)) return undefined;
  const allText = content.every((block) => block?.type === 'text' && typeof block.text === 'string');
  return allText ? content.map((block) => block.text).join('\n') : undefined;
}

const PATH_FIELDS = ['file_path', 'filePath', 'path', 'notebook_path'];

function editedPath(input: unknown): string | undefined {
  const named = PATH_FIELDS.map((name) => stringOf(valueAt(input, [name]))).find(Boolean);
  return named ?? /\*\*\* \w+ File: ([^\n\\"]+)/.exec(commandOf(input))?.[1];
}

export interface ReportedCall extends Partial<Omit<CompletedCall, 'kind' | 'target'>> {
  name: unknown;
  input: unknown;
}

/** What the client does not report of the outcome is taken from the envelope. */
export function completedCall(tools: ToolTable, reported: ReportedCall, envelope?: ResultEnvelope): CompletedCall {
  const { name, input, output, failed, ...rest } = reported;
  const kind = kindOf(tools, stringOf(name) ?? '');
  return {
    ...rest,
    kind,
    target: (kind === 'edit' && editedPath(input)) || commandOf(input),
    output: output ?? envelope?.result.output ?? '',
    failed: failed ?? Boolean(envelope?.result.exitCode),
  };
}

/** There is an event only for a tool that a budget applies to, so never for a shell. */
export function toolCallEvent(tools: ToolTable, name: unknown, input: unknown): ToolCallEvent | undefined {
  const tool = builtInTool(tools, stringOf(name) ?? '');
  return tool?.budget && isObject(input)
    ? { type: 'tool-call', kind: tool.kind, budget: tool.budget, input }
    : undefined;
}

/** For tersel's own plugins. */
export function decodeContext({ tokens, model, window, cacheLifetime, isCold }: Payload): ContextUse {
  return {
    tokens: Number(tokens) || 0,
    model: stringOf(model),
    window: Number(window) || undefined,
    cacheLifetime: cacheLifetime === '1h' ? '1h' : '5m',
    isCold: isCold === true,
  };
}
