import type { LiveConversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import { toolsFor } from '../mcp/server.ts';
import type { Input } from '../mcp/tool.ts';
import { errorText } from '../platform/files.ts';

/** The MCP server's tools, for a plugin to offer as the client's own. */
export function listTools({ machine }: LiveConversation): Effects {
  return [{ type: 'tool-definitions', tools: toolsFor(machine).map(({ run: _, ...definition }) => definition) }];
}

export async function useTool(
  { machine, openTranscript }: LiveConversation,
  name: string,
  input: Input,
): Promise<Effects> {
  try {
    const tool = toolsFor(machine).find((one) => one.name === name);
    if (!tool) return [{ type: 'tool-failure', text: 'This tool has been switched off.' }];
    return [{ type: 'tool-answer', text: await tool.run({ machine, current: async () => openTranscript?.() }, input) }];
  } catch (error) {
    return [{ type: 'tool-failure', text: errorText(error) }];
  }
}
