import { COMMANDS } from '../../../rules/commands.ts';
import { BY_HAND, UNDO } from '../marks.ts';
import type { On } from './api.ts';
import { ask, withoutName } from './ask.ts';
import { registerCarry, runCompact } from './carry.ts';
import { registerDefer } from './defer.ts';
import { registerResults } from './results.ts';
import { registerScreen } from './screen.ts';
import { run } from './state.ts';
import { registerSubagents } from './subagents.ts';
import { registerTexts } from './texts.ts';
import { registerWatch } from './watch.ts';

/**
 * The hooks module. It runs inside the client, without Node, and reaches what hook scripts cannot: the text of a
 * failed command, the history, and a slash command that answers cleanly. The work is done by the same program as for
 * the scripts, which the module starts once and keeps running. If it throws, the client keeps the original.
 */

export function register(on: On): void {
  /** The instructions of the compaction that a command has asked for. */
  let asked: string | undefined;

  // This comes first. Another hook on this event takes a while, and the client tells of a resume without waiting for it.
  on('session.start', {}, async (_$, event, next) => {
    run.isInteractive = event.isInteractive;
    return next(event);
  });

  on('classic.UserPromptSubmit', {}, async (_$, event, next) => {
    run.hearsScriptEvents = true;
    return next(event);
  });

  const names = COMMANDS.flatMap(({ name }) => [name, `tersel:${name}`]);
  on('command.run', { command: names }, async ($, event, next) => {
    const answer = (await ask($, 'tersel.command', { prompt: `/${event.command} ${event.args}` })) ?? {};
    asked = (answer.carry && BY_HAND) || (answer.undo && UNDO);
    // The command may have changed the settings.
    run.watches = undefined;
    return answer.text ? { text: withoutName(answer.text), isTextDisplayOnly: true } : next(event);
  });

  // A command's hook may not start another command, and a run without a terminal ends before any timer fires. What is
  // left is the moment at which the answer is stored.
  on('session.append', { door: 'command' }, async ($, event, next) => {
    if (asked) runCompact($, asked);
    asked = undefined;
    return next(event);
  });

  // This comes before any hook that shortens the list of agents, so that it keeps the shorter one.
  registerSubagents(on);
  registerResults(on);
  // A carry holds the short listings, so its hook must be given those to compare.
  registerTexts(on);
  registerCarry(on);
  registerDefer(on);
  registerScreen(on);
  registerWatch(on);
}
