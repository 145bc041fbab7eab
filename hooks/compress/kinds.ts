import type { ToolKind } from './types.ts';

/** The names that clients commonly give their tools, for callers that know no more than the name. */
const NAMES: [RegExp, ToolKind][] = [
  [
    /^(?:bash|sh|shell|exec|exec_command|terminal|powershell|run_?(?:shell|terminal)?_?(?:command|cmd)|local_shell)$/,
    'shell',
  ],
  [/^(?:read|view|cat|notebook_?read|read_?(?:many_)?files?)$/, 'read'],
  [/^(?:edit|multi_?edit|write|create|replace|patch|apply_patch|notebook_?edit|str_replace\w*|write_?file)$/, 'edit'],
  [/^(?:grep|glob|rg|ls|find|search|list|list_dir\w*|\w+_search|search_file\w*)$(?<!web_search)/, 'search'],
  [/^(?:\w*web_?(?:fetch|search)|fetch)$/, 'web'],
  [/^(?:agent|task)$/, 'agent'],
  [/^(?:skill|activate_skill)$/, 'skill'],
  [/^(?:todo_?(?:write|read)|update_plan|exit_?plan_?mode|ask_?user\w*)$/, 'other'],
];

/** Clients name MCP tools in too many ways to tell, so a name that is not known is taken for one. */
export function kindOfTool(name: string): ToolKind {
  const lower = name.toLowerCase();
  return NAMES.find(([pattern]) => pattern.test(lower))?.[1] ?? 'mcp';
}
