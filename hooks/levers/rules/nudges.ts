import type { Conversation } from '../../conversation/conversation.ts';
import { modeOf, readState } from '../../conversation/state.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { attempt } from '../../platform/error-log.ts';
import { loadSettings } from '../../settings/load.ts';
import { costOf } from '../lever.ts';
import { claimNudge, noteCall, nudgesGiven, recentCalls } from './call-log.ts';
import { callOf, causesAt, type ToolEvent } from './nudge-causes.ts';

export type { ToolEvent };

/** How many nudges a conversation gets under `focus: "adhd"`. */
const FOCUS_CAP = 2;

/** Notes a tool call, and gives a line for the model if the call shows a new cause. Never throws. */
export function nudge(conversation: Conversation, event: ToolEvent): string | undefined {
  let line: string | undefined;
  attempt(conversation, () => {
    const settings = loadSettings(conversation.machine);
    if (!settings.nudges || modeOf(readState(conversation), settings) === 'off') return;
    const earlier = recentCalls(conversation);
    const call = callOf({ ...event, agent: event.agent ?? conversation.agent }, earlier.at(-1), conversation.id);
    noteCall(conversation, call);
    const causes = causesAt(call, earlier, event.contextWindow);
    if (causes.length === 0 || (settings.focus === 'adhd' && nudgesGiven(conversation) >= FOCUS_CAP)) return;
    line = causes.find(({ id }) => claimNudge(conversation, id))?.line;
    if (line) recordInLedger(conversation, costOf('nudge', line));
  });
  return line;
}
