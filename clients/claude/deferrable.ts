import type { ToolSizes } from '../../hooks/conversation/capabilities.ts';

/**
 * The large built-in tools that a model calls only when it is told to. `Agent` and `AskUserQuestion` are large too, but
 * a model reaches for those by itself, and might not if it saw only their names. The sizes are o200k counts, which a
 * test on the real client keeps true.
 */
export const DEFERRABLE_TOOLS: ToolSizes = {
  Workflow: 1333,
  ScheduleWakeup: 1073,
  ReportFindings: 552,
  ListAgents: 438,
};

export const TOOL_SEARCH = 'ToolSearch';
