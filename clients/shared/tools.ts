import { matchesWildcard } from '../../hooks/compress/eligible.ts';
import type { ToolKind } from '../../hooks/compress/types.ts';
import type { BudgetArguments } from '../../hooks/conversation/events.ts';

export interface Tool {
  kind: ToolKind;
  /** The hook leaves its results as they are, although others of its kind are shrunk. */
  keep?: true;
  budget?: BudgetArguments;
}

/** A client's tools. Its hook, its matchers, its transcript reader and `replay` all read this one table. */
export interface ToolTable<Row extends Tool = Tool> {
  builtIn: Record<string, Row>;
  /** How it names the tools of MCP servers, with `*` for anything. */
  mcp: string;
  /** Whether a call only asks after something that is still running. */
  isPoll?: (name: string, input: unknown) => boolean;
}

/** Names that many clients use, for a tool that is in no table: an extension's, or one that a script names. */
const COMMON_NAMES: [ToolKind, RegExp][] = [
  ['shell', /^(?:bash|sh|powershell|terminal|exec|(?:local_)?shell|(?:exec|shell)_command)$/],
  ['shell', /^run_?(?:shell|terminal)?_?(?:command|cmd)$/],
  ['read', /^(?:read|view|view_image|cat|notebook_?read|read_?(?:many_)?files?)$/],
  ['edit', /^(?:edit|multi_?edit|write|create|replace|patch|apply_patch|notebook_?edit|str_replace\w*|write_?file)$/],
  ['web', /^(?:\w*web_?(?:fetch|search|extract)|fetch)$/],
  ['search', /^(?:grep|glob|rg|ls|find|search|list|list_dir\w*|\w+_search|search_file\w*)$/],
  ['agent', /^(?:agent|task|spawn_agent|delegate_task|invoke_agent)$/],
  ['skill', /^(?:skill|activate_skill)$/],
  ['other', /^(?:todo_?(?:write|read)|update_plan|exit_?plan_?mode|ask_?user\w*)$/],
];

export function commonKindOf(name: string): ToolKind | undefined {
  const lower = name.toLowerCase();
  return COMMON_NAMES.find(([, names]) => names.test(lower))?.[0];
}

export function builtInTool<Row extends Tool>({ builtIn }: ToolTable<Row>, name: string): Row | undefined {
  return Object.hasOwn(builtIn, name) ? builtIn[name] : undefined;
}

function toolNamed(tools: ToolTable, name: string): Tool | undefined {
  return builtInTool(tools, name) ?? (matchesWildcard(tools.mcp, name) ? { kind: 'mcp' } : undefined);
}

export function kindOf(tools: ToolTable, name: string): ToolKind {
  return toolNamed(tools, name)?.kind ?? commonKindOf(name) ?? 'other';
}

/** The kind of a tool whose results the hook looks into. Reads are among them, since one may be of a saved original. */
export function handledKindOf(tools: ToolTable, name: string): ToolKind | undefined {
  const tool = toolNamed(tools, name);
  return tool && !tool.keep && tool.kind !== 'edit' ? tool.kind : undefined;
}

/** A hook's matcher for the MCP tools, and for those built-in ones that it must hear of. */
export function toolMatcher({ builtIn, mcp }: ToolTable, isWanted: (tool: Tool) => boolean = () => true): string {
  const names = Object.entries(builtIn).flatMap(([name, tool]) => (isWanted(tool) ? [name] : []));
  return `^(${[...names, mcp.replaceAll('*', '.*')].join('|')})$`;
}
