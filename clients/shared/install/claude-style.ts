import type { JsonEntry, Probe, Target } from '../../types.ts';
import { STANDARD_EVENTS } from '../claude-style.ts';
import { SAMPLE_PROMPT, shellProbes } from './inspect.ts';
import { hookLine } from './quote.ts';

/**
 * Registers the hook for the standard events in a JSON file of the user's, after any hooks that it has. A client may
 * tie the user's approval to the text of an entry, so any change to it is an upgrade step. `forContext` has more fields
 * for the events that can add a history.
 */
export function hookEntries(
  { machine, hook }: Target,
  path: string,
  toolMatcher: string,
  forContext = {},
): JsonEntry[] {
  const handler = { type: 'command', command: hookLine(machine.platform, hook), timeout: 20 };
  return Object.keys(STANDARD_EVENTS).map((event) => ({
    kind: 'item',
    path,
    keys: ['hooks', event],
    value: {
      ...(event === 'PostToolUse' && { matcher: toolMatcher }),
      hooks: [['SessionStart', 'UserPromptSubmit'].includes(event) ? { ...handler, ...forContext } : handler],
    },
    strict: true,
  }));
}

/** Has `doctor` run the prompt hook that `path` registers. */
export function promptProbes(target: Target, path: string, event = 'UserPromptSubmit'): Probe[] {
  return shellProbes(target, path, event, { hook_event_name: event, session_id: 'doctor', prompt: SAMPLE_PROMPT });
}
