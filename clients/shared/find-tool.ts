import type { ToolKind } from '../../hooks/compress/types.ts';
import { CLIENTS } from '../registry.ts';
import { builtInTool, commonKindOf, handledKindOf, type Tool } from './tools.ts';

/** Questions about a tool from callers that are not a client's own hook. */

function inAnyClient(name: string): Tool[] {
  return CLIENTS.flatMap(({ dialect }) => (dialect && builtInTool(dialect.tools, name)) ?? []);
}

/** Clients name MCP tools in too many ways to tell, so a name that is not known is taken for one. */
export function kindOfTool(name: string): ToolKind {
  return commonKindOf(name) ?? inAnyClient(name)[0]?.kind ?? 'mcp';
}

/**
 * Whether a client's hook passes such a result to the compressor. Where the client is not known, as in a neutral
 * transcript, that holds unless every client with a tool of this name leaves it alone.
 */
export function reachesCompressor(client: string, name: string, failed: boolean): boolean {
  const dialect = CLIENTS.find(({ id }) => id === client)?.dialect;
  if (!dialect) {
    const tools = inAnyClient(name);
    return tools.length === 0 || tools.some(({ keep }) => !keep);
  }
  return handledKindOf(dialect.tools, name) !== undefined && (!failed || dialect.capabilities.replacesFailures);
}

export function isPoll(client: string, name: string, input: unknown): boolean {
  return CLIENTS.find(({ id }) => id === client)?.dialect?.tools.isPoll?.(name, input) ?? false;
}
