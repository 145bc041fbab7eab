import { randomUUID } from 'node:crypto';
import { allText, type Call, eventStream, inputTokens, type Protocol } from '../model.ts';

interface Item {
  type?: string;
  output?: string | { text?: string }[];
  tools?: unknown[];
}

/** A call of `exec` is a code-mode script, which is free text. A dot in any other name ends its namespace. */
function itemOf({ tool, input }: Call): object {
  const call_id = `call_${randomUUID().slice(0, 8)}`;
  if (tool === 'exec') return { type: 'custom_tool_call', call_id, name: tool, input };
  const [name, namespace] = tool.split('.').reverse();
  return { type: 'function_call', call_id, name, namespace, arguments: JSON.stringify(input) };
}

/** OpenAI's Responses API. */
export const responses: Protocol = {
  read(url, body) {
    if (!url.endsWith('/responses')) return undefined;
    const { instructions, input, tools = [] } = body as { instructions?: string; input: Item[]; tools?: unknown[] };
    const results = input
      .filter(({ type }) => type?.endsWith('_call_output'))
      .map(({ output = '' }) => ({
        text: typeof output === 'string' ? output : output.map(({ text }) => text).join('\n'),
      }));
    // In a terminal, Codex asks for a title with all its tools, and with a schema for the reply.
    const isTitle = (body as { text?: { format?: unknown } }).text?.format !== undefined;
    const main = !isTitle && (tools.length > 0 || input.some((item) => item.tools?.length));
    return { main, text: allText([instructions, input.filter((item) => !item.tools)]), results };
  },
  answer(move) {
    const id = `resp_${randomUUID()}`;
    const usage = { input_tokens: inputTokens(move), output_tokens: 10, total_tokens: inputTokens(move) + 10 };
    const item =
      typeof move === 'string'
        ? {
            type: 'message',
            id: `msg_${randomUUID()}`,
            role: 'assistant',
            content: [{ type: 'output_text', text: move }],
          }
        : itemOf(move);
    return eventStream([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ]);
  },
};
