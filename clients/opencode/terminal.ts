import { createElement, insert } from '@opentui/solid';
import { createSignal } from 'solid-js';
import { COMMANDS } from '../../rules/commands.ts';
import { ask } from '../shared/plugin/ask.ts';
import { badgeOf, hasReply, NO_ANSWER, type PluginAnswer, type PluginEvent } from '../shared/plugin/protocol.ts';
import type { Terminal } from './api.ts';
import { BUSY, type Carriable, carrySession } from './carry.ts';
import { withoutUndone } from './view.ts';

/**
 * Runs inside OpenCode's terminal interface: the slash commands and the badge. A command takes no arguments there, so
 * `/carry undo` is sent as a prompt, which the server plugin answers.
 */

async function tui(api: Terminal): Promise<void> {
  const [badge, setBadge] = createSignal('');
  const current = (): string | undefined => api.route.current.params?.sessionID;

  async function send<Asked extends PluginEvent>(
    id: string,
    event: Asked,
  ): Promise<PluginAnswer<Asked['event']> | undefined> {
    const answer = await ask({ id, cwd: api.state.path.directory || process.cwd() }, event);
    setBadge(badgeOf(answer));
    return answer;
  }
  // On the home screen there is no session yet, and the badge shows the default.
  const refresh = (): void => void send(current() ?? 'home', { event: 'status' });

  async function carry(sessionID: string): Promise<string | undefined> {
    const { session, part: parts } = api.client;
    if ((api.state.session.status(sessionID)?.type ?? 'idle') !== 'idle') return BUSY;
    const messages = (await session.messages({ sessionID })).data ?? [];
    const undone = (await session.get({ sessionID })).data?.revert?.messageID;
    const carriable: Carriable = {
      messages: withoutUndone(messages, undone),
      providers: api.state.provider,
      ask: (event) => send(sessionID, event),
      save: (part) => parts.update({ sessionID, messageID: part.messageID, partID: part.id, part }),
    };
    return carrySession(carriable);
  }

  async function replyTo(sessionID: string, name: string): Promise<string | undefined> {
    const answer = await send(sessionID, { event: 'command', text: `/${name}` });
    if (!hasReply(answer)) return undefined;
    return answer.carry ? carry(sessionID) : answer.reply;
  }

  async function run(name: string): Promise<void> {
    api.ui.dialog.clear();
    const open = current();
    const sessionID = open ?? (await api.client.session.create()).data?.id;
    const reply = sessionID && (await replyTo(sessionID, name));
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
