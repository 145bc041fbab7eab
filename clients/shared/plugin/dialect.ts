import { requestOfSize } from '../../../hooks/billing/request.ts';
import { type Capabilities, USUAL_CAPABILITIES } from '../../../hooks/conversation/capabilities.ts';
import type { LiveConversation } from '../../../hooks/conversation/conversation.ts';
import { type Effects, effectText, findEffect } from '../../../hooks/conversation/effects.ts';
import type { Event, ToolResultEvent } from '../../../hooks/conversation/events.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { isObject } from '../../../hooks/values.ts';
import { type Dialect, decodeContext, type Payload, stringOf, toolCallEvent } from '../dialect.ts';
import { firstPresent, repositoryRuleFiles } from '../install/project-rules.ts';
import type { ToolTable } from '../tools.ts';
import type { Answers, PluginAnswer, RequestParts } from './protocol.ts';

/** The program's side of `protocol.ts`. */

export interface PluginClient {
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
  decodeResult(call: Payload, machine: Machine): Pick<ToolResultEvent, 'call' | 'envelope'>;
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
      return { type: 'tool-result', ...client.decodeResult(call, machine), context: { tokens, window } };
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

const asksForCarry = (effects: Effects): true | undefined => (findEffect(effects, 'request-carry') ? true : undefined);

function requestParts(effects: Effects): RequestParts {
  return {
    rules: effectText(effects, 'system-prompt') ?? '',
    workingState: effectText(effects, 'working-state') ?? '',
    context: effectText(effects, 'context'),
  };
}

const anyRequestParts = (effects: Effects): Answers['compacted'] =>
  findEffect(effects, 'system-prompt') || findEffect(effects, 'context') ? requestParts(effects) : {};

const ENCODERS: { [Name in keyof Answers]: (effects: Effects) => Answers[Name] } = {
  prompt: (effects) => {
    const reply = effectText(effects, 'reply');
    if (reply) return { reply };
    return {
      ...requestParts(effects),
      budgets: findEffect(effects, 'watch-tool-calls')?.wanted ?? false,
      carriesMidTurn: findEffect(effects, 'watch-requests')?.wanted ?? false,
    };
  },
  command: (effects) => ({
    reply: effectText(effects, 'reply'),
    carry: asksForCarry(effects),
    undo: findEffect(effects, 'request-undo') && true,
  }),
  tool: (effects) => {
    const text = effectText(effects, 'replace-result');
    return text === undefined ? { context: effectText(effects, 'context') } : { text };
  },
  subagent: anyRequestParts,
  compacted: anyRequestParts,
  carried: anyRequestParts,
  undone: anyRequestParts,
  moved: anyRequestParts,
  rewound: anyRequestParts,
  forgot: () => ({}),
  before: (effects) => ({ changes: findEffect(effects, 'change-input')?.changes }),
  tools: (effects) => ({ tools: findEffect(effects, 'tool-definitions')?.tools ?? [] }),
  use: (effects) => {
    const failure = effectText(effects, 'tool-failure');
    return failure === undefined ? { text: effectText(effects, 'tool-answer') ?? '' } : { failure };
  },
  idle: (effects) => ({ carry: asksForCarry(effects) }),
  carry: (effects) => ({ reply: effectText(effects, 'reply'), map: effectText(effects, 'replace-history') }),
  undo: (effects) => ({
    reply: effectText(effects, 'reply'),
    records: findEffect(effects, 'restore-history')?.records,
  }),
  ended: () => ({}),
  status: () => ({}),
};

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
    encode: (effects, { payload }): PluginAnswer => ({
      ...ENCODERS[payload.event as keyof Answers](effects),
      mode: findEffect(effects, 'mode')?.mode,
      notice: effectText(effects, 'notice'),
    }),
  };
}
