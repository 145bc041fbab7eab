import type { LiveConversation } from '../conversation/conversation.ts';
import { type Effects, ifText } from '../conversation/effects.ts';
import type { ToolResultEvent } from '../conversation/events.ts';
import { postToolUse } from '../levers/output/apply.ts';
import { shrinkableIn } from '../levers/output/decide.ts';
import { noteRun } from '../levers/output/recent.ts';
import { rulesCanReach } from '../levers/rules/apply.ts';
import { nudge } from '../levers/rules/nudges.ts';
import { settleUnannouncedCompaction } from './compaction.ts';
import { takePendingContext } from './pending.ts';

function nudgeFor(conversation: LiveConversation, { call, context }: ToolResultEvent): string | undefined {
  if (!call) return undefined;
  const { output, failed, callId: _, ...rest } = call;
  return nudge(conversation, {
    ...rest,
    outputChars: output.length,
    error: failed ? output : undefined,
    contextTokens: context?.tokens,
    contextWindow: context?.window,
  });
}

/** The replacement ends with the nudge, since not every client takes a replacement and context in one answer. */
async function replacementFor(
  conversation: LiveConversation,
  event: ToolResultEvent,
  nudgeLine: string | undefined,
): Promise<string | undefined> {
  const { call, envelope } = event;
  const shrinkable = shrinkableIn(event, conversation.capabilities);
  if (!envelope || !shrinkable) {
    if (call?.kind === 'shell') noteRun(conversation, { ...call, toolName: '', command: call.target });
    return undefined;
  }
  const { before = '', after = '', quote = String, spillFolder, accept } = envelope;
  const wrap = (output: string): string => before + quote(output) + after + (nudgeLine ? `\n${nudgeLine}` : '');
  const outcome = await postToolUse(conversation, {
    ...shrinkable,
    spillFolder,
    accept: accept && ((output) => accept(output, wrap(output))),
  });
  return outcome.action === 'replace' ? wrap(outcome.text) : undefined;
}

/** Whether the model may be owed something that no event before its next request could deliver. */
async function mustCatchUp(conversation: LiveConversation, isReplaced: boolean): Promise<boolean> {
  const { promptContext, compaction } = conversation.capabilities;
  if (conversation.agent) return false;
  if (promptContext === 'none' || compaction === 'announced-before') return rulesCanReach(conversation);
  // Beside a replacement there may be no room for context, so the look at the transcript waits for the next event.
  return !isReplaced && settleUnannouncedCompaction(conversation);
}

export async function onToolResult(conversation: LiveConversation, event: ToolResultEvent): Promise<Effects> {
  const nudgeLine = nudgeFor(conversation, event);
  const replacement = await replacementFor(conversation, event, nudgeLine);
  const isReplaced = replacement !== undefined;
  const effects: Effects = isReplaced ? [{ type: 'replace-result', text: replacement }] : ifText('context', nudgeLine);
  if (await mustCatchUp(conversation, isReplaced)) effects.push(...takePendingContext(conversation, 'mid-turn'));
  return effects;
}
