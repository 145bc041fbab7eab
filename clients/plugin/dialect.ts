import { answerCommand } from '../../hooks/commands.ts';
import { compacted } from '../../hooks/compact.ts';
import { promptSubmit } from '../../hooks/prompt-submit.ts';
import { giveContext, sessionStart, subagentStart } from '../../hooks/session-start.ts';
import { type Conversation, readState } from '../../hooks/state/conversation.ts';
import { isObject } from '../../hooks/state/jsonc/parse.ts';
import { currentMode } from '../../hooks/switch.ts';
import { OFF_NOTICE, RULES } from '../../rules/text.ts';
import { firstPresent, repositoryHasRules } from '../project-rules.ts';
import { type Dialect, type Payload, textOf } from '../run-hook.ts';
import type { PluginAnswer } from './protocol.ts';

export interface PluginClient {
  id: string;
  /** The client loads the first of these that a repository has. */
  projectFiles: string[];
  shrink: (conversation: Conversation, call: Payload) => Promise<string | undefined>;
}

/** Once given, the rules stay in the system prompt until a compaction: taking them out would void the prompt cache. */
function systemRules(conversation: Conversation): string {
  const { told = currentMode(conversation) === 'on' ? 'rules' : 'nothing' } = readState(conversation);
  return told === 'nothing' || conversation.standingRules ? '' : RULES;
}

function onPrompt(conversation: Conversation, text: string): PluginAnswer {
  const reply = answerCommand(conversation, { text });
  if (reply) return { reply };
  if (readState(conversation).told === undefined) sessionStart(conversation, { fresh: true });
  const { context } = promptSubmit(conversation, { text });
  return { rules: systemRules(conversation), context: context === RULES ? undefined : context };
}

/** The context is for the rest of the turn, in a client that changes its system prompt only between turns. */
function onCompacted(conversation: Conversation): PluginAnswer {
  if (conversation.agent) {
    compacted(conversation);
    return {};
  }
  const had = systemRules(conversation);
  sessionStart(conversation, { fresh: true });
  const rules = systemRules(conversation);
  if (conversation.standingRules)
    return { rules, context: currentMode(conversation) === 'off' ? OFF_NOTICE : undefined };
  return { rules, context: had && !rules ? giveContext(conversation, OFF_NOTICE) : undefined };
}

function onSubagent(conversation: Conversation): PluginAnswer {
  const news = subagentStart(conversation);
  if (conversation.standingRules) return { rules: '', context: news };
  return { rules: currentMode(conversation) === 'on' ? RULES : '' };
}

function onEvent(conversation: Conversation, event: unknown, text: string): PluginAnswer {
  if (event === 'prompt') return onPrompt(conversation, text);
  if (event === 'command') return { reply: answerCommand(conversation, { text }) };
  if (event === 'compacted') return onCompacted(conversation);
  if (event === 'subagent') return onSubagent(conversation);
  if (event === 'forgot') compacted(conversation);
  return {};
}

/** The program's side of `protocol.ts`. */
export function pluginDialect({ id: client, projectFiles, shrink }: PluginClient): Dialect {
  return async (payload, machine): Promise<PluginAnswer | undefined> => {
    const [id, agent, transcript] = [payload.id, payload.agent, payload.transcript].map(textOf);
    if (id === undefined) return undefined;
    const conversation: Conversation = { machine, client, id, agent, transcript };
    if (isObject(payload.call)) return { text: await shrink(conversation, payload.call) };
    const standingRules = repositoryHasRules(machine.cwd, (root) => [firstPresent(root, projectFiles)]);
    const answer = onEvent({ ...conversation, standingRules }, payload.event, textOf(payload.text) ?? '');
    return { ...answer, mode: currentMode(conversation) };
  };
}
