/** What deferring saves and costs. The ledger and `replay` both count with these. */

/** The tokens of each tool's definition, by the tool's name. */
export type ToolSizes = Readonly<Record<string, number>>;

/** What each request still holds of a deferred tool. */
export const NAME_TOKENS = 4;

/** What the model writes to load a tool. */
export const LOAD_CALL_TOKENS = 100;

export function definitionTokens(sizes: ToolSizes, tools: readonly string[]): number {
  return Object.entries(sizes).reduce((sum, [tool, tokens]) => sum + (tools.includes(tool) ? tokens : 0), 0);
}
