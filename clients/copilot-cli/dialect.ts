import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import { fileName, type LiveConversation } from '../../hooks/conversation/conversation.ts';
import { type Effects, effectText } from '../../hooks/conversation/effects.ts';
import type { Event, ResultEnvelope, ToolResultEvent } from '../../hooks/conversation/events.ts';
import { readState } from '../../hooks/conversation/state.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { ifPresent, readLastRecords } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { valueAt } from '../../hooks/values.ts';
import { UNANSWERED } from '../../rules/commands.ts';
import { INSTRUCTIONS } from '../copilot/instructions.ts';
import { commandOf, completedCall, type Dialect, type HookInput, type Payload, stringOf } from '../shared/dialect.ts';
import { handledKindOf } from '../shared/tools.ts';
import { lastUsage } from '../shared/usage.ts';
import { copilotHome } from './home.ts';
import { TOOLS } from './tools.ts';

/** The only place where the exit code shows. A command that is still running ends otherwise, and is left alone. */
const TRAILER = /\n<shellId: [^\n<>]* completed with exit code (-?\d+)>$/;
/** Only a file under the client's own kind of name is opened, so that output which imitates this reads nothing else. */
const STUB =
  /^Output too large to read at once \([^)\n]*\)\. Saved to: ([^\n]*[\\/]\d+-copilot-tool-output-[\w-]+\.txt)\n/;

/** A repository could put a link or a file under such a name, so only a plain file in the temporary folder is read. */
function readSaved(path: string): string | undefined {
  const { tmpdir } = require('node:os') as typeof import('node:os');
  const isClients =
    isAbsolute(path) && lstatSync(path).isFile() && realpathSync(dirname(path)) === realpathSync(tmpdir());
  return isClients ? readFileSync(path, 'utf8') : undefined;
}

function envelopeOf(payload: Payload): ResultEnvelope | undefined {
  const toolName = stringOf(payload.toolName) ?? '';
  const kind = handledKindOf(TOOLS, toolName);
  const text = stringOf(valueAt(payload.toolResult, ['textResultForLlm']));
  const pictures = valueAt(payload.toolResult, ['binaryResultsForLlm']);
  if (!kind || text === undefined || (Array.isArray(pictures) && pictures.length > 0)) return undefined;
  const [after = '', code] = (kind === 'shell' && TRAILER.exec(text.slice(-200))) || [];
  if (kind === 'shell' && !after) return undefined;
  const call = { kind, toolName, command: commandOf(payload.toolArgs), exitCode: code ? Number(code) : undefined };
  const sent = text.slice(0, text.length - after.length);
  const saved = kind === 'read' ? undefined : STUB.exec(sent)?.[1];
  if (saved === undefined) return { result: { ...call, output: sent }, after };
  // Above 20 KB the model would get only this stub, so that is the size to beat.
  const output = ifPresent(() => readSaved(saved));
  return output === undefined ? undefined : { result: { ...call, output, baseline: sent, isPreviewed: true }, after };
}

const USAGE = { marker: '"type":"session.usage_record"', tokens: ['inputTokens'], window: 'maxPromptTokens' };
const TAIL_BYTES = 16 * 1024;
const FLUSH_TRIES = 60;
const FLUSH_PAUSE_MS = 25;

function sessionFolder(machine: Machine, id: string): string {
  return join(copilotHome(machine), 'session-state', fileName(id));
}

/** Only the terminal interface lists its conversations in this file. */
function isOpenInTerminal(machine: Machine, id: string): boolean {
  return readText(join(copilotHome(machine), 'open-sessions-state.json'))?.includes(JSON.stringify(id)) === true;
}

/** A subagent's events carry its own id as the session's. Its parent was noted when it started. */
function conversationOf({ payload, base }: HookInput, sessionId: string): LiveConversation {
  const { machine } = base;
  const { parent } = readState({ ...base, id: sessionId });
  const id = parent ?? sessionId;
  return {
    ...base,
    id,
    agent: stringOf(payload.agentId) ?? (parent && sessionId),
    transcript: join(sessionFolder(machine, id), 'events.jsonl'),
    isAttended: () => isOpenInTerminal(machine, id),
    // In the one folder outside the project that the model reads without asking.
    readableFolder: () => join(sessionFolder(machine, id), 'files', 'tersel'),
    ruleFiles: () => [join(copilotHome(machine), INSTRUCTIONS)],
    commandFiles: (name) =>
      [copilotHome(machine), join(machine.cwd, '.github')].map((folder) => join(folder, 'skills', name, 'SKILL.md')),
  };
}

/** In the terminal the hook sees a skill's expanded text, and gets the command back from that. */
function asTyped(prompt: string): string {
  const name = /^The user explicitly invoked the "\/([\w-]+)" skill/.exec(prompt)?.[1];
  if (!name || !prompt.includes(UNANSWERED)) return prompt;
  return `/tersel:${name} ${/^ARGUMENTS: (.*)$/m.exec(prompt)?.[1] ?? ''}`;
}

/** The client writes its transcript a little late. Once this hook's own start is in it, so is the last reply. */
async function untilEndIsWritten(transcript: string): Promise<void> {
  for (let tries = 0; tries < FLUSH_TRIES; tries++) {
    const last = readLastRecords<{ data?: { hookType?: unknown } }>(transcript, TAIL_BYTES).at(-1);
    if (!last || last.data?.hookType === 'sessionEnd') return;
    await new Promise((done) => setTimeout(done, FLUSH_PAUSE_MS));
  }
}

function decodeResult(payload: Payload, { agent, transcript, readableFolder }: LiveConversation): ToolResultEvent {
  const envelope = envelopeOf(payload);
  return {
    type: 'tool-result',
    call: completedCall(TOOLS, { name: payload.toolName, input: payload.toolArgs }, envelope),
    envelope: envelope && { ...envelope, spillFolder: readableFolder?.() },
    context: agent ? undefined : lastUsage(transcript, USAGE),
  };
}

/** A payload does not name its event, so the hook's command does. */
function decodeEvent({ payload, args: [name] }: HookInput, conversation: LiveConversation): Event | undefined {
  switch (name) {
    case 'subagentStart':
      return { type: 'subagent-start' };
    case 'userPromptSubmitted': {
      if (conversation.agent) return undefined;
      const prompt = stringOf(payload.prompt) ?? '';
      return { type: 'prompt', text: asTyped(prompt), machineMade: /^\s*<system_notification>/.test(prompt) };
    }
    case 'postToolUse':
      return decodeResult(payload, conversation);
    case 'preCompact':
      return { type: 'history-replaced', by: 'summary' };
    case 'sessionEnd':
      return { type: 'end', untilWritten: () => untilEndIsWritten(conversation.transcript ?? '') };
    default:
      return undefined;
  }
}

function encode(effects: Effects): object | undefined {
  const reply = effectText(effects, 'reply');
  if (reply) return { handled: true, responseContent: reply };
  const additionalContext = effectText(effects, 'context');
  const replacement = effectText(effects, 'replace-result');
  if (replacement === undefined) return { additionalContext };
  const textResultForLlm = additionalContext ? `${replacement}\n\n${additionalContext}` : replacement;
  return { modifiedResult: { resultType: 'success', textResultForLlm } };
}

export const dialect: Dialect = {
  client: 'copilot-cli',
  capabilities: {
    ...USUAL_CAPABILITIES,
    rules: 'user-file',
    // The start event's hook would run at the same time as the first prompt's, so none is registered.
    announcesStart: false,
    compaction: 'announced-before',
    maxContextChars: Number.POSITIVE_INFINITY,
    subagentsHaveOwnIds: true,
    listsTools: true,
    badge: 'status-line',
  },
  tools: TOOLS,
  decode: (input) => {
    const { payload } = input;
    const sessionId = stringOf(payload.sessionId);
    // VS Code runs the hooks of the same folder. It names the event in the payload, and takes none of these answers.
    if (sessionId === undefined || 'hookEventName' in payload || 'hook_event_name' in payload) return undefined;
    const conversation = conversationOf(input, sessionId);
    const event = decodeEvent(input, conversation);
    return event && { conversation, event };
  },
  encode: (effects, { event }) => {
    if (event.type === 'history-replaced' || event.type === 'end') return undefined;
    // No field of an answer is shown to the user, but a line of progress before it stays on the screen.
    const message = event.type === 'prompt' && effectText(effects, 'notice');
    return message ? [{ type: 'progress', message }, encode(effects)] : encode(effects);
  },
};
