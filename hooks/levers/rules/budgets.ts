import type { ToolKind } from '../../compress/types.ts';
import type { DefaultLimit } from '../../conversation/effects.ts';
import type { SettingKey, Settings } from '../../settings/schema.ts';

/** A tool call that has not run yet, in no client's dialect. */
interface PendingCall {
  kind: ToolKind;
  path?: string;
  /** The limit that the model gave, whatever its value. */
  limit?: unknown;
}

/** Files that are not read by lines. */
const UNLINED = /\.(?:png|jpe?g|gif|webp|bmp|pdf|ipynb)$/i;

const BUDGET_SETTINGS: Partial<Record<ToolKind, Extract<SettingKey, `budgets.${string}`>>> = {
  read: 'budgets.readLines',
  search: 'budgets.searchResults',
  agent: 'budgets.agentPromptChars',
};

/** The user's budget for a kind of tool. Zero means none. */
export function budgetOf(settings: Settings, kind: ToolKind): number {
  const key = BUDGET_SETTINGS[kind];
  return key ? settings[key] : 0;
}

export function hasBudget(settings: Settings): boolean {
  return Object.values(BUDGET_SETTINGS).some((key) => settings[key] > 0);
}

/** The limit to add to a read or a search that has none. No other kind of call is ever given one. */
export function defaultLimitFor(settings: Settings, request: PendingCall): DefaultLimit | undefined {
  const { kind, path = '', limit: given } = request;
  if (given !== undefined && given !== null) return undefined;
  const takesLimit = kind === 'search' || (kind === 'read' && !UNLINED.test(path));
  const limit = takesLimit ? budgetOf(settings, kind) : 0;
  if (limit === 0) return undefined;
  const unit = kind === 'read' ? 'lines' : 'results';
  return { limit, note: `[tersel: limited to ${limit} ${unit}. Give a limit to get more.]` };
}
