import type { Entry } from '../../../hooks/history/model.ts';
import type { Known } from '../sessions.ts';
import type { Block, ModelRequest } from './api.ts';

type Message = ModelRequest['messages'][number];

const textBlock = (text: string): Block => ({ type: 'text', text });

/** OpenCode sends a compaction's summary as the first message, inside this tag. */
const isSummary = ({ content }: Message, at: number): boolean =>
  at === 0 && Boolean(content[0]?.text?.startsWith('<conversation-checkpoint>'));

function messagesOf({ role, text = '', callId, tool: name, input, output }: Entry, at: number): Message[] {
  if (role !== 'tool') return [{ role, content: [textBlock(text)] }];
  const id = callId ?? `call_${at}`;
  const call = { type: 'tool-call', id, name, input };
  const result = { type: 'tool-result', id, name, result: { type: 'text', value: output } };
  return [
    { role: 'assistant', content: [call] },
    { role: 'tool', content: [result] },
  ];
}

/** Adds what tersel has for the model. The same history always gives the same request, which keeps the cache. */
export function addToRequest({ system, messages }: ModelRequest, { rules, workingState }: Known): void {
  if (rules) system.push(textBlock(rules));
  for (const [at, message] of messages.entries()) {
    const { terselContext, terselCarry, recent } = message.metadata ?? {};
    // OpenCode's wrapping would tell the model that the user's own requests in a carry are not instructions.
    if (terselCarry && recent) message.content = [textBlock(recent)];
    const added = terselContext ?? (isSummary(message, at) && workingState);
    if (added) message.content = [...message.content, textBlock(added)];
  }
  const { terselUndo, recent: records } = messages[0]?.metadata ?? {};
  if (terselUndo && records) messages.splice(0, 1, ...(JSON.parse(records) as Entry[]).flatMap(messagesOf));
}
