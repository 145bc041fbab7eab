import { join } from 'node:path';
import { USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import { type Effects, effectText } from '../../hooks/conversation/effects.ts';
import type { Event, ResultEnvelope } from '../../hooks/conversation/events.ts';
import { parseRecord } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { asText } from '../../hooks/values.ts';
import {
  commandOf,
  type Decoded,
  type Dialect,
  type HookInput,
  type Payload,
  stringOf,
  textOfBlocks,
} from '../shared/dialect.ts';
import { AGENTS, repositoryRuleFiles } from '../shared/install/project-rules.ts';
import { handledKindOf } from '../shared/tools.ts';
import { TOOLS } from './tools.ts';

export const RULE_FILE = '.cursor/rules/tersel.mdc';

const SWITCH_IS_LATE = 'The model keeps its reply style until its next MCP tool call, unless you tell it yourself.';

const responseOf = (payload: Payload): Payload | undefined => parseRecord<Payload>(stringOf(payload.tool_output));

/** On Windows, Cursor is reported to turn non-ASCII input into other characters, or into runs of question marks. */
function mayBeGarbled(response: Payload | undefined, { platform }: Machine): boolean {
  return platform === 'win32' && /[^ -~]|\?\?/.test(JSON.stringify(response));
}

function envelopeOf(payload: Payload, machine: Machine): ResultEnvelope | undefined {
  const name = asText(payload.tool_name);
  const kind = handledKindOf(TOOLS, name);
  const response = kind && responseOf(payload);
  const output = textOfBlocks(response?.content);
  if (!kind || output === undefined || response?.structuredContent || mayBeGarbled(response, machine)) return undefined;
  // The name is written as other clients do, since the tools that read and edit files are known by it.
  return { result: { kind, toolName: name.replaceAll(':', '__'), command: commandOf(payload.tool_input), output } };
}

function decodeEvent(payload: Payload, machine: Machine): Event | undefined {
  switch (payload.hook_event_name) {
    case 'sessionStart':
      return { type: 'start', source: 'new' };
    case 'preCompact':
      return { type: 'history-replaced', by: 'summary' };
    case 'beforeSubmitPrompt':
      return { type: 'command', text: asText(payload.prompt) };
    case 'postToolUse':
      return { type: 'tool-result', envelope: envelopeOf(payload, machine) };
    default:
      return undefined;
  }
}

function decode({ payload, base }: HookInput): Decoded | undefined {
  const id = stringOf(payload.conversation_id);
  if (id === undefined) return undefined;
  // A hook of the user's own runs in Cursor's folder, not in the project.
  const root = stringOf([payload.workspace_roots].flat()[0])?.replace(/^\/(?=[a-z]:)/i, '');
  const machine = { ...base.machine, cwd: root ?? base.machine.cwd };
  const conversation = {
    ...base,
    machine,
    id,
    transcript: stringOf(payload.transcript_path),
    ruleFiles: () => repositoryRuleFiles(machine, () => [RULE_FILE, AGENTS]),
    commandFiles: (name: string) =>
      [machine.home, machine.cwd].map((folder) => join(folder, '.cursor/commands', `${name}.md`)),
  };
  const event = decodeEvent(payload, machine);
  return event && { conversation, event };
}

function encode(effects: Effects, { payload, event }: HookInput & Decoded): object | undefined {
  if (event.type === 'history-replaced') return undefined;
  if (event.type === 'command') {
    const reply = effectText(effects, 'reply');
    const isSwitch = /^tersel is (?:on|off)(?: for this conversation\.$|,| here)/.test(reply ?? '');
    return { continue: reply === undefined, user_message: isSwitch ? `${reply} ${SWITCH_IS_LATE}` : reply };
  }
  const text = effectText(effects, 'replace-result');
  const replacement = text === undefined ? undefined : { ...responseOf(payload), content: [{ type: 'text', text }] };
  return { additional_context: effectText(effects, 'context'), updated_mcp_tool_output: replacement };
}

export const dialect: Dialect = {
  client: 'cursor',
  capabilities: {
    ...USUAL_CAPABILITIES,
    rules: 'none',
    shrinksMemoryFiles: false,
    promptContext: 'none',
    compaction: 'announced-before',
    replacesFailures: false,
    // Nothing documented tells a subagent's calls from its parent's.
    allowsRepeatPointers: false,
    carry: 'none',
    listsTools: true,
  },
  tools: TOOLS,
  decode,
  encode,
};
