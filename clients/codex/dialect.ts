import { join } from 'node:path';
import { USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import type { Effect } from '../../hooks/conversation/effects.ts';
import type { PromptEvent, ToolResultEvent } from '../../hooks/conversation/events.ts';
import { readFirstRow } from '../../hooks/platform/json-lines.ts';
import { asFields } from '../../hooks/values.ts';
import { COMMANDS } from '../../rules/commands.ts';
import {
  answering,
  claudeStyleDialect,
  decodePrompt,
  encodePrompt,
  type Hook,
  toolResultEvent,
} from '../shared/claude-style.ts';
import { stringOf } from '../shared/dialect.ts';
import { AGENTS } from '../shared/install/project-rules.ts';
import { lastUsage } from '../shared/usage.ts';
import { isContextLimited } from './context-limit.ts';
import { codexHome, OVERRIDE } from './home.ts';
import { envelopeOf } from './results.ts';
import { TOOLS } from './tools.ts';
import { LONG_WAIT, longScriptOf } from './waits.ts';

const USAGE = { marker: '"last_token_usage":{', tokens: ['input_tokens'], window: 'model_context_window' };

/** The terminal's source is `cli`, and that of the editor and the desktop app is `vscode`. `codex exec` has its own. */
function isAttended(transcript: string | undefined): boolean {
  const { source, thread_source: startedBy = 'user' } = asFields(readFirstRow(transcript)?.payload);
  return (source === 'cli' || source === 'vscode') && startedBy === 'user';
}

/** Codex has no custom slash commands, so they are skills, which are called with a dollar sign. */
function decodeDollarPrompt(hook: Hook): PromptEvent | undefined {
  if (hook.conversation.agent) return undefined;
  const event = decodePrompt(hook);
  return { ...event, text: event.text.replace(/^\s*\$/, '/') };
}

function withDollars(effect: Effect): Effect {
  if (effect.type !== 'reply' && effect.type !== 'notice') return effect;
  const slash = new RegExp(`(?<= )/(?=(?:${COMMANDS.map(({ name }) => name).join('|')})[ ,.:])`, 'g');
  return { ...effect, text: effect.text.replace(slash, '$$') };
}

function decodeResult(hook: Hook): ToolResultEvent {
  const { payload, conversation } = hook;
  const event = toolResultEvent(hook, envelopeOf(payload), { output: stringOf(payload.tool_response) });
  const context = { ...lastUsage(conversation.transcript, USAGE), model: stringOf(payload.model) };
  return { ...event, context, longScript: longScriptOf(payload, conversation.machine) };
}

export const dialect = claudeStyleDialect({
  id: 'codex',
  capabilities: {
    ...USUAL_CAPABILITIES,
    rules: 'user-file',
    replacingIsOptIn: true,
    maxContextChars: Number.POSITIVE_INFINITY,
    longWait: LONG_WAIT,
    commandPrefix: '$',
  },
  tools: TOOLS,
  usage: USAGE,
  ruleFiles: (machine) => [OVERRIDE, AGENTS].map((name) => join(codexHome(machine), name)),
  commandFiles: (machine, name) => {
    const folders = [codexHome(machine), join(machine.home, '.agents'), join(machine.cwd, '.agents')];
    return folders.map((folder) => join(folder, 'skills', name, 'SKILL.md'));
  },
  adjust: (conversation, payload) => {
    const { machine, capabilities, transcript } = conversation;
    // Only a prompt can ask for a carry.
    const isLimited = payload.hook_event_name === 'UserPromptSubmit' && isContextLimited(codexHome(machine));
    const { maxContextChars } = isLimited ? USUAL_CAPABILITIES : capabilities;
    return {
      ...conversation,
      capabilities: { ...capabilities, maxContextChars },
      isAttended: () => isAttended(transcript),
    };
  },
  events: {
    UserPromptSubmit: {
      decode: decodeDollarPrompt,
      encode: (effects, hook) => encodePrompt(effects.map(withDollars), hook),
    },
    PostToolUse: {
      decode: decodeResult,
      encode: answering('replace-result', (reason) => ({
        continue: false,
        stopReason: 'tersel shortened this output',
        reason,
      })),
    },
  },
});
