import { createElement, insert } from '@opentui/solid';
import { createSignal } from 'solid-js';
import { COMMANDS } from '../../rules/commands.ts';
import { ask } from '../shared/plugin/ask.ts';
import { type Change, runCommand } from '../shared/plugin/carrier.ts';
import { badgeOf, NO_ANSWER, type Send } from '../shared/plugin/protocol.ts';
import type { Terminal } from './api.ts';
import { BUSY, carryHost } from './carry.ts';
import { withoutUndone } from './view.ts';

/**
 * Runs inside OpenCode's terminal interface: the slash commands and the badge. A command takes no arguments there, so
 * `/carry undo` is sent as a prompt, which the server plugin answers.
 */

async function tui(api: Terminal): Promise<void> {
  const [badge, setBadge] = createSignal('');
  const current = (): string | undefined => api.route.current.params?.sessionID;

  function sender(id: string): Send {
    return async (event) => {
      const answer = await ask({ id, cwd: api.state.path.directory || process.cwd() }, event);
      setBadge(badgeOf(answer));
      return answer;
    };
  }
  // On the home screen there is no session yet, and the badge shows the default.
  const refresh = (): void => void sender(current() ?? 'home')({ event: 'status' });

  async function betweenTurns(sessionID: string, change: Change): Promise<string> {
    const { session, part: parts } = api.client;
    if ((api.state.session.status(sessionID)?.type ?? 'idle') !== 'idle') return BUSY;
    const messages = (await session.messages({ sessionID })).data ?? [];
    const undone = (await session.get({ sessionID })).data?.revert?.messageID;
    const host = carryHost({
      messages: withoutUndone(messages, undone),
      providers: api.state.provider,
      send: sender(sessionID),
      save: (part) => parts.update({ sessionID, messageID: part.messageID, partID: part.id, part }),
      isHeadless: false,
    });
    return change(host);
  }

  async function run(name: string): Promise<void> {
    api.ui.dialog.clear();
    const open = current();
    const sessionID = open ?? (await api.client.session.create()).data?.id;
    const reply =
      sessionID && (await runCommand(sender(sessionID), `/${name}`, (change) => betweenTurns(sessionID, change)));
    if (sessionID && !open) api.route.navigate('session', { sessionID });
    api.ui.toast(reply ? { message: reply, variant: 'info' } : { message: NO_ANSWER, variant: 'error' });
  }

  function view(): unknown {
    const node = createElement('text');
    insert(node, badge);
    refresh();
    return node;
  }

  api.keymap.registerLayer({
    commands: COMMANDS.map(({ name, description }) => ({
      name: `tersel.${name}`,
      title: description,
      namespace: 'palette',
      slashName: name,
      run: () => run(name),
    })),
  });
  api.slots.register({ slots: { home_prompt_right: view, session_prompt_right: view } });
  // The server plugin shows a toast when it has answered a command.
  api.event.on('tui.toast.show', refresh);
}

export default { id: 'tersel', tui };
