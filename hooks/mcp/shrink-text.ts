import type { ToolResult } from '../compress/types.ts';
import { postToolUse } from '../post-tool-use.ts';
import type { Conversation } from '../state/conversation.ts';
import { logError } from '../state/errors.ts';
import type { Machine } from '../state/machine.ts';
import { SCHEMA } from '../state/schema.ts';

/** A server is not told when the client compacts or which agent asks, so it must never point to earlier output. */
export function blindConversation(machine: Machine): Conversation {
  const env = { ...machine.env, [SCHEMA['compress.dedup'].env]: 'false' };
  return { machine: { ...machine, env }, client: 'mcp', id: 'stdio' };
}

/** The text for the model to read, which is the original if anything goes wrong. */
export async function shrinkText(machine: Machine, result: ToolResult): Promise<string> {
  const conversation = blindConversation(machine);
  try {
    const outcome = await postToolUse(conversation, { result });
    return outcome.action === 'replace' ? outcome.text : result.output;
  } catch (error) {
    logError(machine, conversation.client, error);
    return result.output;
  }
}
