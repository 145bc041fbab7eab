import type { Capabilities } from '../../hooks/conversation/capabilities.ts';
import type { LiveConversation } from '../../hooks/conversation/conversation.ts';
import { type Effects, effectText } from '../../hooks/conversation/effects.ts';
import type {
  Event,
  PromptEvent,
  ResultEnvelope,
  StartEvent,
  ToolResultEvent,
} from '../../hooks/conversation/events.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { commandOf, completedCall, type Dialect, type Payload, type ReportedCall, stringOf } from './dialect.ts';
import { handledKindOf, type ToolTable } from './tools.ts';
import { lastUsage, type UsageFormat } from './usage.ts';

/** The hook protocol of Claude Code, which other clients have adopted with small differences. */

export interface Hook {
  payload: Payload;
  conversation: LiveConversation;
  client: ClaudeStyleClient;
}

export interface EventCodec {
  decode(hook: Hook): Event | undefined;
  encode(effects: Effects, hook: Hook): object | undefined;
}

interface ClaudeStyleClient {
  id: string;
  capabilities: Capabilities;
  tools: ToolTable;
  ruleFiles?(machine: Machine): string[];
  commandFiles?(machine: Machine, name: string): string[];
  /** How its transcript logs the size of a request. */
  usage?: UsageFormat;
  /** Adds what else it knows of the conversation, or declines a payload that is not its own. */
  adjust?(conversation: LiveConversation, payload: Payload): LiveConversation | undefined;
  /** By `hook_event_name`, where it differs from `STANDARD_EVENTS` or has more. The default `encode` is `encodeText`. */
  events?: Record<string, Partial<EventCodec>>;
}

const SOURCES = new Map<unknown, StartEvent['source']>([
  ['resume', 'resumed'],
  ['fork', 'resumed'],
  ['compact', 'compacted'],
]);

export function decodeStart({ payload }: Hook): StartEvent {
  return { type: 'start', source: SOURCES.get(payload.source) ?? 'new' };
}

export function decodePrompt({ payload, conversation, client }: Hook): PromptEvent {
  const context = client.usage && lastUsage(conversation.transcript, client.usage);
  return { type: 'prompt', text: stringOf(payload.prompt) ?? '', context };
}

export function toolResultEvent(
  { payload, client }: Hook,
  envelope: ResultEnvelope | undefined,
  outcome?: Omit<ReportedCall, 'name' | 'input'>,
): ToolResultEvent {
  const call = completedCall(
    client.tools,
    { name: payload.tool_name, input: payload.tool_input, callId: stringOf(payload.tool_use_id), ...outcome },
    envelope,
  );
  return { type: 'tool-result', call, envelope };
}

/** The fields of a `ToolResult` that say which call it is of. */
export function describeCall(payload: Payload): { toolName: string; command: string; callId?: string } {
  return {
    toolName: stringOf(payload.tool_name) ?? '',
    command: commandOf(payload.tool_input),
    callId: stringOf(payload.tool_use_id),
  };
}

/** For a client whose `tool_response` is the plain text of the result. */
function decodeTextResult(hook: Hook): ToolResultEvent {
  const call = describeCall(hook.payload);
  const kind = handledKindOf(hook.client.tools, call.toolName);
  const output = stringOf(hook.payload.tool_response);
  return toolResultEvent(hook, kind && output !== undefined ? { result: { ...call, kind, output } } : undefined);
}

export function hookOutput({ payload }: Hook, fields: object): object {
  return { hookSpecificOutput: { hookEventName: payload.hook_event_name, ...fields } };
}

/** Context for the model, and a line that is shown to the user alone. */
function encodeText(effects: Effects, hook: Hook): object | undefined {
  const additionalContext = effectText(effects, 'context');
  const systemMessage = effectText(effects, 'notice');
  const answer = additionalContext ? hookOutput(hook, { additionalContext }) : undefined;
  return systemMessage ? { ...answer, systemMessage } : answer;
}

type Encoder = EventCodec['encode'];

/** An encoder that gives `answer` for a reply or a replacement, and otherwise any context and notice. */
export function answering(
  type: 'reply' | 'replace-result',
  answer: (text: string, hook: Hook) => object | undefined,
): Encoder {
  return (effects, hook) => {
    const text = effectText(effects, type);
    return text === undefined ? encodeText(effects, hook) : answer(text, hook);
  };
}

export const encodePrompt = answering('reply', (reason) => ({ decision: 'block', reason }));

export const STANDARD_EVENTS: Record<string, Partial<EventCodec>> = {
  SessionStart: { decode: decodeStart },
  SubagentStart: { decode: () => ({ type: 'subagent-start' }) },
  UserPromptSubmit: { decode: decodePrompt, encode: encodePrompt },
  PreCompact: { decode: () => ({ type: 'before-compaction' }) },
  PostToolUse: {
    decode: decodeTextResult,
    encode: answering('replace-result', (updatedToolOutput, hook) => hookOutput(hook, { updatedToolOutput })),
  },
  SessionEnd: { decode: () => ({ type: 'end' }) },
};

export function claudeStyleDialect(client: ClaudeStyleClient): Dialect {
  const { id, capabilities, tools, ruleFiles, commandFiles, adjust = (conversation) => conversation } = client;
  const codecOf = (payload: Payload): EventCodec => {
    const name = stringOf(payload.hook_event_name) ?? '';
    return { decode: () => undefined, encode: encodeText, ...STANDARD_EVENTS[name], ...client.events?.[name] };
  };
  return {
    client: id,
    capabilities,
    tools,
    decode: ({ payload, base }) => {
      const sessionId = stringOf(payload.session_id);
      if (sessionId === undefined) return undefined;
      const described: LiveConversation = {
        ...base,
        id: sessionId,
        agent: stringOf(payload.agent_id),
        transcript: stringOf(payload.transcript_path),
        ruleFiles: ruleFiles && (() => ruleFiles(base.machine)),
        commandFiles: commandFiles && ((name) => commandFiles(base.machine, name)),
      };
      const conversation = adjust(described, payload);
      const event = conversation && codecOf(payload).decode({ payload, conversation, client });
      return event && { conversation, event };
    },
    encode: (effects, { payload, conversation }) => codecOf(payload).encode(effects, { payload, conversation, client }),
  };
}
