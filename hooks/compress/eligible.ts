import type { ToolResult } from './types.ts';

/** Whether `text` is `pattern`, in which `*` stands for anything. Case does not count. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.toLowerCase().split('*');
  const lower = text.toLowerCase();
  const last = parts.pop();
  if (last === undefined) return lower === first;
  let at = lower.startsWith(first) ? first.length : -1;
  for (const part of parts) at = at < 0 || !lower.includes(part, at) ? -1 : lower.indexOf(part, at) + part.length;
  return at >= 0 && lower.slice(at).endsWith(last);
}

/** MCP servers offer read and edit tools too, and their results are just as much source. */
const SOURCE_TOOL =
  /(?:^|[_.-])(?:read|view|edit|write|cat|get|create|update)_?(?:text_|multiple_)?files?(?:_?contents?|_text\w*)?$|find_symbol$/i;

/** Why this tool's results are never changed, if they are not. */
export function toolExclusion({ kind, toolName }: ToolResult, tools: readonly string[]): string | undefined {
  if (kind === 'read' || kind === 'edit' || (kind === 'mcp' && SOURCE_TOOL.test(toolName)))
    return 'read and edit tools stay exact';
  if (toolName.includes('tersel')) return "this is tersel's own output";
  const listed = tools.some((entry) => entry.toLowerCase() === kind || matchesWildcard(entry, toolName));
  return listed ? undefined : 'the tool is not on the allow-list';
}

/** The id of the saved original or the history file that a command or path names. Nothing is ever read on its strength. */
export function originalNamed(command: string): string | undefined {
  if (!command.includes('tersel') && !command.includes('spill')) return undefined;
  const match = /(?:tersel|spill)[\\/]+(\d{9}|history-[a-z\d-]+)\.txt|\btersel(?:\.js)?["']? cat (\d{9})/.exec(command);
  return match?.[1] ?? match?.[2];
}
