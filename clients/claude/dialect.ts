import { join } from 'node:path';
import { USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import { type Effects, effectText, findEffect } from '../../hooks/conversation/effects.ts';
import type { ChooseToolsEvent, ClientTextEvent, PromptEvent, StartEvent } from '../../hooks/conversation/events.ts';
import type { Told } from '../../hooks/conversation/state.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { readBytes, statOf } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import {
  answering,
  claudeStyleDialect,
  decodeStart,
  type EventCodec,
  type Hook,
  hookOutput,
} from '../shared/claude-style.ts';
import { type Payload, stringOf, toolCallEvent } from '../shared/dialect.ts';
import { repositoryRuleFiles } from '../shared/install/project-rules.ts';
import { HANDLED_BY_PLUGIN } from '../shared/runtime/resident-protocol.ts';
import { noteAgents, subagentStart } from './agents.ts';
import { decodeCarry, decodeIdle, decodeReplaced, decodeUndo, encodeCarry, encodeUndo } from './carry.ts';
import { ALL_DEFERRABLE, DEFERRED_BY_CONSENT } from './deferrable.ts';
import { claudeHome, memoryFiles, PROJECT_RULES, settingsFolders, settingValues } from './home.ts';
import { findTold, NOT_NOW, OWN_COMPACTIONS, TEXT_KINDS } from './marks.ts';
import type { ModuleAnswers } from './module/api.ts';
import { GUARDED, noteGuard } from './policies.ts';
import {
  decodeFailure,
  decodeModuleFailure,
  decodeModuleSuccess,
  decodeSuccess,
  encodeReplacement,
  responseWith,
  spillFolder,
} from './results.ts';
import { SHORT_TEXTS } from './short-texts.ts';
import { TOOLS } from './tools.ts';
import { watchOutputs } from './whole-failure.ts';

/** What a transcript last told the model about the rules, or `undefined` if there is no such file. */
function lookBack(transcript: string): Told | undefined {
  const bytes = readBytes(transcript);
  if (!bytes) return undefined;
  // The opening quote tells a hook's own text from a file or a message that happens to mention it.
  return findTold((text) => bytes.lastIndexOf(`["${text}`), bytes.lastIndexOf('"subtype":"compact_boundary"'));
}

/** No hook is told the output style. The strongest settings file that names one decides. */
function hasOutputStyle(machine: Machine): boolean {
  const style = settingValues(machine, 'outputStyle').find((value) => typeof value === 'string' && value);
  return style !== undefined && String(style).toLowerCase() !== 'default';
}

function decodeSessionStart(hook: Hook): StartEvent {
  const { payload, conversation } = hook;
  return {
    ...decodeStart(hook),
    hasOutputStyle: () => hasOutputStyle(conversation.machine),
    lookBack: () => lookBack(conversation.transcript ?? ''),
    context: { tokens: Number(payload.context_tokens) || 0, isCold: payload.prompt_cache_likely_expired === true },
  };
}

const MACHINE_MADE = /^\s*<(?:task-notification|system-reminder|local-command-\w+|teammate-message)[\s>]/;
/** The model writes the prompts of the other sources, and must not reach the settings through one. */
const TYPED_SOURCES: unknown[] = [undefined, 'user', 'sdk'];

function decodePrompt({ payload }: Hook): PromptEvent {
  const text = stringOf(payload.prompt) ?? '';
  const hasClientTag = text.includes('<') && MACHINE_MADE.test(text);
  return { type: 'prompt', text, machineMade: hasClientTag || !TYPED_SOURCES.includes(payload.source) };
}

/** A block puts the typed text back in the input box. A stop does not, but the model sees its reason later. */
function encodeReply(reply: string, { payload }: Hook): object {
  const isCommand = /^\s*\//.test(String(payload.prompt));
  return isCommand ? { decision: 'block', reason: reply } : { continue: false, stopReason: reply };
}

/** The lines of a larger file are not counted. */
const COUNTED_BYTES = 2 ** 22;

function goesOnPast(path: string, lines: number): boolean {
  const stat = statOf(path);
  if (!stat?.isFile()) return false;
  return stat.size > COUNTED_BYTES || (readText(path) ?? '').trimEnd().split('\n', lines + 1).length > lines;
}

/** The answer has no permission decision, so the call is checked as any other. */
function encodeChangedInput(effects: Effects, hook: Hook): object | undefined {
  const effect = findEffect(effects, 'change-input');
  if (!effect) return undefined;
  const input = hook.payload.tool_input as Payload;
  const updatedInput = { ...input, ...effect.changes };
  // A search says by itself that it was limited. A read does not, and needs neither limit nor note if it is short.
  if (hook.payload.tool_name !== 'Read' || !effect.limit) return hookOutput(hook, { updatedInput });
  const lastLine = (Number(input.offset) || 1) - 1 + effect.limit.limit;
  if (!goesOnPast(stringOf(input.file_path) ?? '', lastLine)) return undefined;
  return hookOutput(hook, { updatedInput, additionalContext: effect.limit.note });
}

/** The module says so to the scripts once it has taken the results over. */
function hasModule({ env }: Machine): boolean {
  return env.CLAUDE_PID !== undefined && env[HANDLED_BY_PLUGIN] === env.CLAUDE_PID;
}

/** The launcher usually ends such a hook before Node starts, but Windows and the marketplace plugin have no launcher. */
function unlessHandled(decode: EventCodec['decode']): EventCodec['decode'] {
  return (hook) => (hasModule(hook.conversation.machine) ? undefined : decode(hook));
}

function decodeTurn({ payload, conversation }: Hook): undefined {
  noteGuard(conversation.machine, payload.guarded === true);
  watchOutputs(conversation, true);
}

/** The first request waits for this. Only a history that the installer has not read takes so long. */
const MAX_READING_MS = 1000;

async function findRecent(machine: Machine): Promise<string[] | undefined> {
  const { updateRecentCalls } = await import('./transcript/recent-calls.ts');
  return updateRecentCalls(machine, claudeHome(machine), MAX_READING_MS);
}

function decodeChoice({ conversation: { machine } }: Hook): ChooseToolsEvent {
  return { type: 'choose-tools', findRecentlyCalled: () => findRecent(machine) };
}

function decodeText({ payload, conversation }: Hook): ClientTextEvent | undefined {
  const kind = TEXT_KINDS[String(payload.type)];
  const text = stringOf(payload.text) ?? '';
  if (payload.type === 'agent_listing_delta') noteAgents(conversation, text);
  return kind && { type: 'client-text', kind, text, findRecentlyUsed: () => findRecent(conversation.machine) };
}

/** This script runs only before a summary. If the compaction is the module's, a policy has kept it from answering. */
const isUnanswered = ({ payload }: Hook): boolean => OWN_COMPACTIONS.includes(String(payload.custom_instructions));

const asksForCarry = (effects: Effects): true | undefined => findEffect(effects, 'request-carry') && true;

/** These come from the hooks module. */
const MODULE_EVENTS: {
  [Name in keyof ModuleAnswers]: Pick<EventCodec, 'decode'> & {
    encode(effects: Effects, hook: Hook): ModuleAnswers[Name];
  };
} = {
  'tersel.command': {
    decode: (hook) => ({ ...decodePrompt(hook), type: 'command' }),
    encode: (effects) => ({
      text: effectText(effects, 'reply'),
      carry: asksForCarry(effects),
      undo: findEffect(effects, 'request-undo') && true,
    }),
  },
  'tersel.turn': { decode: decodeTurn, encode: () => ({}) },
  'tersel.result': {
    decode: decodeModuleSuccess,
    encode: (effects, hook) => ({
      output: responseWith(effectText(effects, 'replace-result'), hook),
      context: effectText(effects, 'context'),
    }),
  },
  'tersel.failure': {
    decode: decodeModuleFailure,
    encode: (effects) => ({ text: effectText(effects, 'replace-result'), context: effectText(effects, 'context') }),
  },
  'tersel.idle': {
    decode: decodeIdle,
    encode: (effects) => ({
      notice: effectText(effects, 'notice'),
      carry: asksForCarry(effects),
      watch: findEffect(effects, 'watch-requests')?.wanted,
    }),
  },
  'tersel.note': {
    decode: ({ payload }) => ({ type: 'tool-note', tool: String(payload.tool), text: stringOf(payload.text) }),
    encode: (effects) => ({ isKept: findEffect(effects, 'defer-tools') && true, text: effectText(effects, 'context') }),
  },
  'tersel.search': {
    decode: () => ({ type: 'choose-search-model' }),
    encode: (effects) => ({ model: findEffect(effects, 'use-model')?.model }),
  },
  'tersel.carry': { decode: decodeCarry, encode: encodeCarry },
  'tersel.undo': { decode: decodeUndo, encode: encodeUndo },
  'tersel.replaced': { decode: decodeReplaced, encode: () => ({}) },
  'tersel.text': { decode: decodeText, encode: (effects) => ({ text: effectText(effects, 'replace-text') }) },
  'tersel.defer': { decode: decodeChoice, encode: (effects) => ({ tools: findEffect(effects, 'defer-tools')?.tools }) },
};

export const dialect = claudeStyleDialect({
  id: 'claude',
  capabilities: {
    ...USUAL_CAPABILITIES,
    carry: 'in-place',
    // The client ends a turn as "thrashing" after compactions in quick succession. Four requests apart were enough.
    requestsBetweenCarries: 5,
    announcesRewinds: true,
    badge: 'status-line',
    maxContextChars: 10_000,
    deferrableTools: ALL_DEFERRABLE,
    deferredByConsent: Object.keys(DEFERRED_BY_CONSENT),
    shortTexts: SHORT_TEXTS,
  },
  tools: TOOLS,
  ruleFiles: (machine) => repositoryRuleFiles(machine, (root) => [PROJECT_RULES, ...memoryFiles(root)]),
  commandFiles: (machine, name) =>
    settingsFolders(machine).flatMap((folder) => [
      join(folder, 'commands', `${name}.md`),
      join(folder, 'skills', name, 'SKILL.md'),
    ]),
  adjust: (conversation, payload) => {
    // Cursor starts Claude Code's hooks too, and has a rule file and hooks of its own.
    if ('cursor_version' in payload) return undefined;
    const { machine } = conversation;
    const isFreeModule = payload.hook_event_name === 'tersel.command' && payload.guarded !== true;
    const capabilities = {
      ...conversation.capabilities,
      listsTools: machine.env.ENABLE_TOOL_SEARCH === 'false',
      announcesRewinds: hasModule(machine),
      ...(payload.guarded === true && { carry: GUARDED.carry }),
      // The module brings a long text to the model whole.
      ...(isFreeModule && { maxContextChars: Number.POSITIVE_INFINITY }),
    };
    return {
      ...conversation,
      capabilities,
      readableFolder: () => spillFolder(conversation),
      isAttended: () => machine.env.CLAUDE_CODE_SESSION_ATTENDED === '1',
    };
  },
  events: {
    SessionStart: { decode: decodeSessionStart },
    // A fork starts with its parent's history, rules included.
    SubagentStart: {
      decode: ({ payload: { agent_type: type }, conversation }) =>
        type === 'fork' ? undefined : subagentStart(conversation, type),
    },
    UserPromptSubmit: { decode: decodePrompt, encode: answering('reply', encodeReply) },
    PreCompact: {
      decode: (hook) => ({ type: isUnanswered(hook) ? 'status' : 'before-compaction' }),
      encode: (_, hook) => (isUnanswered(hook) ? { decision: 'block', reason: NOT_NOW } : undefined),
    },
    PreToolUse: {
      decode: ({ payload }) => toolCallEvent(TOOLS, payload.tool_name, payload.tool_input),
      encode: encodeChangedInput,
    },
    PostToolUse: { decode: unlessHandled(decodeSuccess), encode: answering('replace-result', encodeReplacement) },
    PostToolUseFailure: { decode: unlessHandled(decodeFailure) },
    ...MODULE_EVENTS,
  },
});
