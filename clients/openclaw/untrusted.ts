import type { ResultEnvelope } from '../../hooks/conversation/events.ts';

/**
 * Through `tool_call` an MCP result comes as indented JSON, inside a warning about untrusted content. Only the text in
 * that JSON is replaced, so the warning and its closing line stay. The text is read from there, and not from the
 * result's details, because OpenClaw has cleaned it of forged markers.
 */

export const UNTRUSTED = '<<<EXTERNAL_UNTRUSTED_CONTENT';

const UP_TO_TEXT =
  /^ {4}"source": "mcp"\n {2}\},\n {2}"result": \{\n {4}"content": \[\n {6}\{\n {8}"type": "text",\n {8}"text": "/m;
const STRING_BODY = /^(?:[^"\\\n]|\\u[\da-f]{4}|\\["\\/bfnrt])*/;
/** OpenClaw keeps 20,000 characters of the JSON, and may stop inside an escape. */
const CUT_OFF = /^(?:\\(?:u[\da-f]{0,3})?)?\n\[truncated\]\n/;

type Frame = Omit<ResultEnvelope, 'result'> & { output: string; partial: boolean };

export function mcpTextIn(sent: string): Frame | undefined {
  const opening = UP_TO_TEXT.exec(sent);
  if (!opening) return undefined;
  const before = sent.slice(0, opening.index + opening[0].length);
  const body = STRING_BODY.exec(sent.slice(before.length))?.[0] ?? '';
  const after = sent.slice(before.length + body.length);
  const partial = CUT_OFF.test(after);
  if (!partial && !after.startsWith('"\n')) return undefined;
  const quote = (output: string): string => JSON.stringify(output).slice(1, -1);
  return { before, output: JSON.parse(`"${body}"`), after, quote, partial };
}
