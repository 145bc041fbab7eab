import { ask } from '../shared/plugin/ask.ts';
import { badgeOf, NO_ANSWER, type PluginSession, type Send } from '../shared/plugin/protocol.ts';
import type { Context } from './api.ts';

export function sessionOf({ cwd, sessionManager: session }: Context): PluginSession {
  return { cwd, id: session.getSessionId(), transcript: session.getSessionFile() };
}

/** Asks the hook program, and keeps the badge up to date with its answer. */
export function sender(context: Context): Send {
  return async (event) => {
    const { ui } = context;
    const answer = await ask(sessionOf(context), event);
    ui.setStatus('tersel', badgeOf(answer));
    if (answer?.notice) ui.notify(answer.notice, 'info');
    return answer;
  };
}

export function show(context: Context, line = NO_ANSWER): void {
  if (!line) return;
  if (context.hasUI) context.ui.notify(line, line === NO_ANSWER ? 'error' : 'info');
  else console.error(line);
}
