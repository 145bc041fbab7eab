import { requestOfSize } from '../../../hooks/billing/request.ts';
import type { ToolResult } from '../../../hooks/compress/types.ts';
import { type Capabilities, USUAL_CAPABILITIES } from '../../../hooks/conversation/capabilities.ts';
import type { LiveConversation } from '../../../hooks/conversation/conversation.ts';
import { type Effects, effectText, findEffect } from '../../../hooks/conversation/effects.ts';
import type { Event, ResultEnvelope } from '../../../hooks/conversation/events.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { isObject } from '../../../hooks/values.ts';
import {
  commandOf,
  completedCall,
  type Decoded,
  type Dialect,
  decodeContext,
  type Payload,
  type ReportedCall,
  stringOf,
  toolCallEvent,
} from '../dialect.ts';
import { firstPresent, repositoryRuleFiles } from '../install/project-rules.ts';
import { handledKindOf, type ToolTable } from '../tools.ts';
import type { PluginAnswer } from './protocol.ts';

/** The program's side of `protocol.ts`. */

export type DecodedResult = ReportedCall & { envelope?: ResultEnvelope };

interface PluginClient {
  id: string;
  /** Where it differs from a plugin that can do everything. */
  capabilities?: Partial<Capabilities>;
  readableFolder?(machine: Machine): string;
  tools: ToolTable;
  /** The client loads the first of these that a repository has. */
  projectFiles?: string[];
  /** For a client that looks elsewhere: the files with the rules that it loads. */
  ruleFiles?(machine: Machine): string[];
  /** `call` is what the client gave its plugin. */
  decodeResult(call: Payload, machine: Machine): DecodedResult;
}

export type Described = Pick<ToolResult, 'kind' | 'toolName' | 'command' | 'callId'>;

/** Nothing for a tool whose results are left as they are. */
export function describeCall(tools: ToolTable, name: unknown, input: unknown, id: unknown): Described | undefined {
  const toolName = stringOf(name) ?? '';
  const kind = handledKindOf(tools, toolName);
  return kind && { kind, toolName, command: commandOf(input), callId: stringOf(id) };
}

function decodeEvent(client: PluginClient, payload: Payload, machine: Machine): Event | undefined {
  const { call, name, input } = payload;
  const text = stringOf(payload.text) ?? '';
  switch (payload.event) {
    case 'prompt':
      return { type: 'prompt', text };
    case 'command':
      return { type: 'command', text };
    case 'tool': {
      if (!isObject(call)) return undefined;
      const tokens = Number(call.contextTokens) || undefined;
      const window = Number(call.contextWindow) || undefined;
      const { envelope, ...reported } = client.decodeResult(call, machine);
      return {
        type: 'tool-result',
        call: completedCall(client.tools, reported, envelope),
        envelope,
        context: { tokens, window },
      };
    }
    case 'subagent':
      return { type: 'subagent-start' };
    case 'compacted':
      return { type: 'history-replaced', by: 'summary' };
    case 'carried':
      return { type: 'history-replaced', by: 'carry' };
    case 'undone':
      return { type: 'history-replaced', by: 'undo' };
    case 'moved':
      return { type: 'history-replaced', by: 'branch' };
    case 'rewound':
      return { type: 'history-replaced', by: 'rewind' };
    case 'forgot':
      return { type: 'output-dropped' };
    case 'before':
      return toolCallEvent(client.tools, name, input);
    case 'tools':
      return { type: 'list-tools' };
    case 'use':
      return { type: 'use-tool', name: stringOf(name) ?? '', input: isObject(input) ? input : {} };
    case 'idle':
      return {
        type: 'idle',
        context: decodeContext(payload),
        requests: Array.isArray(payload.requests) ? payload.requests.map(requestOfSize) : [],
        headless: payload.headless === true,
        midTurn: payload.midTurn === true,
      };
    case 'carry':
      return { type: 'carry', automatic: payload.automatic === true, context: decodeContext(payload) };
    case 'undo':
      return { type: 'undo', window: Number(payload.window) || undefined };
    case 'ended':
      return { type: 'end' };
    case 'status':
      return { type: 'status' };
    default:
      return undefined;
  }
}

/** After a prompt, no rules means that tersel is off. After the other events it may mean that nothing has changed. */
function setsRules(effects: Effects, { type }: Event): boolean {
  if (type === 'prompt') return !findEffect(effects, 'reply');
  if (type !== 'subagent-start' && type !== 'history-replaced') return false;
  return Boolean(findEffect(effects, 'system-prompt') || findEffect(effects, 'context'));
}

function encode(effects: Effects, { event }: Decoded): PluginAnswer {
  const text = effectText(effects, 'replace-result') ?? effectText(effects, 'tool-answer');
  const answer: PluginAnswer = {
    mode: findEffect(effects, 'mode')?.mode,
    notice: effectText(effects, 'notice'),
    reply: effectText(effects, 'reply'),
    context: text === undefined ? effectText(effects, 'context') : undefined,
    text,
    failure: effectText(effects, 'tool-failure'),
    changes: findEffect(effects, 'change-input')?.changes,
    tools: findEffect(effects, 'tool-definitions')?.tools,
    carry: findEffect(effects, 'request-carry') && true,
    undo: findEffect(effects, 'request-undo') && true,
    map: effectText(effects, 'replace-history'),
    records: findEffect(effects, 'restore-history')?.records,
  };
  if (!setsRules(effects, event)) return answer;
  answer.rules = effectText(effects, 'system-prompt') ?? '';
  answer.workingState = effectText(effects, 'working-state') ?? '';
  if (event.type !== 'prompt') return answer;
  answer.budgets = findEffect(effects, 'watch-tool-calls')?.wanted ?? false;
  answer.carriesMidTurn = findEffect(effects, 'watch-requests')?.wanted ?? false;
  return answer;
}

export function pluginDialect(client: PluginClient): Dialect {
  const { id, tools, projectFiles = [] } = client;
  return {
    client: id,
    capabilities: {
      ...USUAL_CAPABILITIES,
      rules: 'plugin',
      announcesStart: false,
      announcesRewinds: true,
      listsTools: true,
      badge: 'plugin',
      carry: 'in-place',
      maxContextChars: Number.POSITIVE_INFINITY,
      ...client.capabilities,
    },
    tools,
    decode: ({ payload, base }) => {
      const sessionId = stringOf(payload.id);
      if (sessionId === undefined) return undefined;
      const conversation: LiveConversation = {
        ...base,
        readableFolder: () => client.readableFolder?.(base.machine),
        id: sessionId,
        agent: stringOf(payload.agent),
        transcript: stringOf(payload.transcript),
        ruleFiles: () =>
          client.ruleFiles?.(base.machine) ??
          repositoryRuleFiles(base.machine, (root) => [firstPresent(root, projectFiles)]),
      };
      const event = decodeEvent(client, payload, base.machine);
      return event && { conversation, event };
    },
    encode,
  };
}
