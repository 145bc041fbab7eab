import { readFileSync } from 'node:fs';
import { type Capabilities, USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import { type Effects, effectText, findEffect } from '../../hooks/conversation/effects.ts';
import type { Event, ResultEnvelope } from '../../hooks/conversation/events.ts';
import { ifPresent, parseRecord } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { asText, isObject } from '../../hooks/values.ts';
import { commandOf, type Decoded, type Dialect, type HookInput, type Payload, stringOf } from '../shared/dialect.ts';
import { firstPresent, repositoryRuleFiles } from '../shared/install/project-rules.ts';
import { builtInTool, handledKindOf } from '../shared/tools.ts';
import { MCP_FIELD, TOOLS } from './tools.ts';

/** The program's side of `shim.py`. */

export const PROJECT_FILES = [
  '.hermes.md',
  'HERMES.md',
  'AGENTS.override.md',
  'AGENTS.md',
  'CLAUDE.md',
  '.cursorrules',
];

const CAPABILITIES: Capabilities = {
  ...USUAL_CAPABILITIES,
  rules: 'system-prompt',
  shrinksMemoryFiles: false,
  stopsPrompts: false,
  // No hook tells of a compaction. The shim sees one in the history of the next turn, too late for a pointer.
  allowsRepeatPointers: false,
};

/** Elsewhere, as in a chat service, a project's next conversation may be another person's. */
const SINGLE_USER_PLATFORMS = ['cli', 'tui', 'desktop'];

function capabilitiesOf(payload: Payload, { env }: Machine): Capabilities {
  // An older Hermes has no place for rules in its system prompt, and may drop what a hook adds when the turn ends.
  if (payload.has_sections === false)
    return {
      ...CAPABILITIES,
      rules: 'hook',
      promptContext: payload.keeps_context ? 'kept' : 'one-turn',
      carry: 'none',
    };
  const platform = stringOf(payload.platform);
  // A command before the first turn has no platform, but the process that serves chat services marks itself.
  const isShared = platform ? !SINGLE_USER_PLATFORMS.includes(platform) : env._HERMES_GATEWAY === '1';
  return isShared ? { ...CAPABILITIES, carry: 'none' } : CAPABILITIES;
}

/** `hermes -z` and `hermes chat -q` have the terminal's platform too, and mark themselves in the environment. */
function isAttended({ platform }: Payload, { env }: Machine): boolean {
  return SINGLE_USER_PLATFORMS.includes(asText(platform)) && env.HERMES_SINGLE_QUERY_SESSION !== '1';
}

function parseCall({ tool, result }: Payload): { name: string; fields: Payload; textField: string } {
  const name = asText(tool);
  const fields = parseRecord<Payload>(stringOf(result)) ?? {};
  return { name, fields, textField: builtInTool(TOOLS, name)?.field ?? MCP_FIELD };
}

function envelopeOf(call: Payload, { env }: Machine): ResultEnvelope | undefined {
  // With a container or a remote machine as the terminal, the model could not read a saved original.
  if ((env.TERMINAL_ENV || 'local') !== 'local') return undefined;
  const { name, fields, textField } = parseCall(call);
  const kind = handledKindOf(TOOLS, name);
  const sent = stringOf(fields[textField]);
  if (!kind || sent === undefined) return undefined;
  // Writing structured content out again could change its numbers.
  if (kind === 'mcp' && Object.keys(fields).length > 1) return undefined;
  // Hermes cuts the middle of a long output before the hook, and then names a file with all of it.
  const savedAt = kind === 'shell' ? stringOf(fields.full_output_path) : undefined;
  const output = savedAt === undefined ? sent : ifPresent(() => readFileSync(savedAt, 'utf8'));
  if (output === undefined) return undefined;
  const exitCode = typeof fields.exit_code === 'number' ? fields.exit_code : undefined;
  return {
    result: { kind, toolName: name, output, baseline: savedAt && sent, exitCode, command: commandOf(call.args) },
  };
}

function decodeEvent(payload: Payload, machine: Machine): Event | undefined {
  const { chosen, call } = payload;
  const text = asText(payload.text);
  switch (payload.event) {
    case 'start':
      return { type: 'start', source: payload.source === 'resumed' ? 'resumed' : 'new' };
    case 'history-replaced':
      if (payload.by === 'summary') return { type: 'history-replaced', by: 'summary' };
      // The turns that were undone may have held any of tersel's notices.
      return { type: 'history-replaced', by: 'branch', found: 'nothing' };
    case 'end':
      return { type: 'end' };
    case 'prompt': {
      if (stringOf(payload.agent)) return { type: 'subagent-start' };
      const chosenMode = chosen === 'on' || chosen === 'off' ? chosen : undefined;
      return { type: 'prompt', text, chosenMode, continues: stringOf(payload.continues) };
    }
    case 'command':
      return { type: 'command', text };
    case 'tool':
      return isObject(call) ? { type: 'tool-result', envelope: envelopeOf(call, machine) } : undefined;
    default:
      return undefined;
  }
}

function decode({ payload, base }: HookInput): Decoded | undefined {
  const id = stringOf(payload.id);
  if (id === undefined) return undefined;
  const conversation: Decoded['conversation'] = {
    ...base,
    id,
    agent: stringOf(payload.agent),
    capabilities: capabilitiesOf(payload, base.machine),
    isAttended: () => isAttended(payload, base.machine),
    ruleFiles: () => repositoryRuleFiles(base.machine, (root) => [firstPresent(root, PROJECT_FILES)]),
  };
  const event = decodeEvent(payload, base.machine);
  return event && { conversation, event };
}

function encode(effects: Effects, { payload, event }: HookInput & Decoded): object {
  if (event.type === 'start') return { rules: effectText(effects, 'system-prompt') };
  if (event.type === 'command') return { reply: effectText(effects, 'reply'), mode: findEffect(effects, 'mode')?.mode };
  const replacement = effectText(effects, 'replace-result');
  if (replacement === undefined)
    return { context: effectText(effects, 'context'), notice: effectText(effects, 'notice') };
  const { fields, textField } = parseCall(payload.call as Payload);
  // Hermes's note says that the start and the end are shown, which is no longer so.
  return { text: JSON.stringify({ ...fields, [textField]: replacement, truncation_note: undefined }) };
}

export const dialect: Dialect = { client: 'hermes', capabilities: CAPABILITIES, tools: TOOLS, decode, encode };
