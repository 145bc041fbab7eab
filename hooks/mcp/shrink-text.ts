import type { ToolResult } from '../compress/types.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { postToolUse } from '../levers/output/apply.ts';
import { logError } from '../platform/error-log.ts';
import type { Machine } from '../platform/machine.ts';

export function mcpConversation(machine: Machine): Conversation {
  return { machine, client: 'mcp', id: 'stdio' };
}

/** The text for the model to read, which is the original if anything goes wrong. */
export async function shrinkText(machine: Machine, result: ToolResult): Promise<string> {
  const conversation = mcpConversation(machine);
  try {
    // A server is not told when the client compacts or which agent asks, so it must never point to earlier output.
    const outcome = await postToolUse(conversation, { result, options: { dedup: false } });
    return outcome.action === 'replace' ? outcome.text : result.output;
  } catch (error) {
    logError(machine, conversation.client, error);
    return result.output;
  }
}
