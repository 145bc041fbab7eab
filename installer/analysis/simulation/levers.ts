import type { Filter } from '../../../hooks/compress/filters/schema.ts';
import { estimateTokens } from '../../../hooks/compress/tokens.ts';
import { MEMORY_TOKENS, STATE_TOKENS } from '../../../hooks/history/digest/map.ts';
import type { ToolSizes } from '../../../hooks/levers/deferred-tools/sizes.ts';
import { optionsOf } from '../../../hooks/levers/output/shrink.ts';
import { TOOL_DEFINITION_TOKENS } from '../../../hooks/levers/rules/apply.ts';
import { styleOf } from '../../../hooks/levers/rules/style.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { renderReminder, renderRules } from '../../../rules/text.ts';
import { SAVED_AT, type Shrinker, shrinkerFor } from './shrinker.ts';
import type { RecordedClient } from './types.ts';

/** The tokens that tersel adds. */
export interface Additions {
  /** To every context: the rules, and the definitions of its tools. */
  start: number;
  /** To each prompt. */
  reminder: number;
  /** To a conversation's first context, and to one after a compaction. */
  memory?: number;
  workingState?: number;
}

export interface CarryLever {
  /** The setting `carryTokens`. With 0 the rent rule decides. */
  threshold: number;
  midTurn?: boolean;
}

/** With none of these, a simulation gives the bill as recorded. */
export interface Levers {
  shrink?: Shrinker;
  carry?: CarryLever;
  rules?: Additions;
  /** The tools that may wait behind the client's tool search. */
  defer?: ToolSizes;
}

export function shrinkerOf(settings: Settings, filters: readonly Filter[]): Shrinker {
  return shrinkerFor({ ...optionsOf(settings), filters, savedAt: settings['compress.spill'] ? SAVED_AT : undefined });
}

/** The memory and the working state are charged at the most that they can take. */
function additionsOf(settings: Settings, { capabilities }: RecordedClient): Additions {
  const style = styleOf(settings);
  const packs = capabilities !== undefined && capabilities.carry !== 'none';
  const reminds = capabilities !== undefined && capabilities.promptContext !== 'none';
  return {
    start: estimateTokens(renderRules(style)) + (capabilities?.listsTools ? TOOL_DEFINITION_TOKENS : 0),
    reminder: reminds ? estimateTokens(renderReminder(style)) : 0,
    memory: packs && settings.memory ? MEMORY_TOKENS : 0,
    workingState: packs && settings['history.pack'] ? STATE_TOKENS : 0,
  };
}

/** The levers that these settings turn on, and that a client allows. With `suggest`, every suggestion is taken. */
export function leversOf(settings: Settings, filters: readonly Filter[]): (client: RecordedClient) => Levers {
  const shrink = shrinkerOf(settings, filters);
  const carry = { threshold: settings.carryTokens, midTurn: settings.carry === 'always' };
  return (client) => {
    const { capabilities, isSupported } = client;
    const shrinks = settings['compress.enabled'] && capabilities?.replacingIsOptIn === false;
    const carries = settings.carry !== 'off' && capabilities?.carry === 'in-place';
    const defers = settings.deferTools && Object.keys(capabilities?.deferrableTools ?? {}).length > 0;
    // A client that allows no pointers is given no earlier output to point to.
    const shrinkHere: Shrinker = capabilities?.allowsRepeatPointers ? shrink : (step) => shrink(step, []);
    return {
      shrink: shrinks ? shrinkHere : undefined,
      carry: carries ? carry : undefined,
      defer: defers ? capabilities?.deferrableTools : undefined,
      rules: isSupported && !client.isBarred ? additionsOf(settings, client) : undefined,
    };
  };
}
