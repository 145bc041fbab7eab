import { asFields, asRows, asText } from '../../hooks/values.ts';
import { ask, worthAsking } from '../shared/plugin/ask.ts';
import type { PluginSession } from '../shared/plugin/protocol.ts';
import { kindOf } from '../shared/tools.ts';
import type { FinishedCall, HookAnswer } from './api.ts';
import { isItem, queryOf } from './items.ts';
import { TOOLS } from './tools.ts';

/** One item of a built-in tool's result, or all of another tool's. */
interface Part {
  input: unknown;
  output: unknown;
  chars: number;
  failed: boolean;
  withText(text: string): unknown;
}

function partOf(output: unknown, { input, result, toolCall }: FinishedCall): Part {
  if (isItem(output)) {
    const isEdit = kindOf(TOOLS, toolCall.toolName) === 'edit';
    return {
      input: isEdit ? input : { command: queryOf(output, input) },
      output,
      chars: output.result.length,
      failed: !output.success,
      withText: (text) => ({ ...output, result: text }),
    };
  }
  const fields = asFields(output);
  return {
    input,
    output,
    chars: asRows(fields.content).reduce((sum, { text }) => sum + asText(text).length, 0),
    failed: Boolean(result.isError || fields.isError),
    withText: (text) => ({ ...fields, content: [{ type: 'text', text }] }),
  };
}

/** Each command of a call is shrunk by itself, since one may print source and the next a log. */
export async function shrinkResult(session: PluginSession, call: FinishedCall, deadline: number): Promise<HookAnswer> {
  const { result } = call;
  const { toolName, toolCallId } = call.toolCall;
  const parts = [result.output].flat().map((output) => partOf(output, call));
  const answers = await Promise.all(
    parts.map(({ input, output, chars, failed }, at) => {
      if (!worthAsking(kindOf(TOOLS, toolName), input, chars, failed)) return undefined;
      const asked = { toolName, callId: `${toolCallId}-${at}`, input, output, failed, deadline };
      return ask(session, { event: 'tool', call: asked });
    }),
  );
  const outputs = parts.map(({ output, withText }, at) => {
    const answer = answers[at];
    return answer && 'text' in answer ? withText(answer.text) : output;
  });
  return {
    result: { ...result, output: Array.isArray(result.output) ? outputs : outputs[0] },
    appendContext: answers.flatMap((answer) => (answer && 'context' in answer ? answer.context : [])).join('\n'),
  };
}
