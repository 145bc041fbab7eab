import type { ToolSizes } from '../../hooks/conversation/capabilities.ts';

/**
 * The large built-in tools that a model calls only when it is told to. The sizes are o200k counts, which a test on the
 * real client keeps true.
 */
export const DEFERRABLE_TOOLS: ToolSizes = {
  Workflow: 1333,
  ScheduleWakeup: 1073,
  ReportFindings: 552,
  ListAgents: 438,
};

export const AGENT = 'Agent';

/** A model reaches for these by itself, and might not if it saw only their names. The sizes are those at a terminal. */
export const DEFERRED_BY_CONSENT: ToolSizes = { [AGENT]: 1062, AskUserQuestion: 897 };

export const ALL_DEFERRABLE: ToolSizes = { ...DEFERRABLE_TOOLS, ...DEFERRED_BY_CONSENT };

/** The built-in subagent that only searches. */
export const SEARCH_AGENT = 'Explore';

export const TOOL_SEARCH = 'ToolSearch';
