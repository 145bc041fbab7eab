import { originalNamed, toolExclusion } from '../../compress/eligible.ts';
import { MIN_CHARS } from '../../compress/options.ts';
import type { Outcome } from '../../compress/types.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import { modeOf, readState } from '../../conversation/state.ts';
import type { Settings } from '../../settings/schema.ts';
import { sweepIfDue } from '../../storage/due.ts';
import { loadLeverSettings } from '../pauses.ts';
import { takeRawNext } from './raw-next.ts';
import { noteRun } from './recent.ts';
import type { ToolCall } from './shrink.ts';

const keep = (reason: string): Outcome => ({ action: 'keep', reason });

/** The settings to shrink with, or the reason not to. */
function settingsOrReason(conversation: Conversation, { result }: ToolCall): Settings | string {
  if (result.output.length < MIN_CHARS) return 'too small to gain from';
  const settings = loadLeverSettings(conversation);
  if (modeOf(readState(conversation), settings) === 'off') return 'tersel is off';
  if (!settings['compress.enabled']) return 'compression is off';
  const excluded = toolExclusion(result, settings['compress.tools']);
  if (excluded) return excluded;
  return takeRawNext(conversation) ? 'raw-next was asked for' : settings;
}

/**
 * Decides what the model reads. By the time that it returns a replacement, the original is saved and counted. The build
 * makes each `import()` a bundle of its own, so the calls that end early never pay for loading the compressor.
 */
export async function postToolUse(conversation: Conversation, call: ToolCall): Promise<Outcome> {
  const { result } = call;
  const original = originalNamed(result.command);
  const reread = original ? (await import('./reread.ts')).recordReread(conversation, result, original) : undefined;
  if (original && !reread) return keep('this reads a saved original');
  const settings = settingsOrReason(conversation, call);
  if (typeof settings === 'string') {
    noteRun(conversation, result);
    return keep(settings);
  }
  const outcome = (await import('./shrink.ts')).shrink(conversation, { ...call, reread }, settings);
  if (outcome.action === 'replace' && outcome.savedAt) await sweepIfDue(conversation);
  return outcome;
}
