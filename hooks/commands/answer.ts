import { COMMANDS, type CommandName, UNANSWERED } from '../../rules/commands.ts';
import type { LiveConversation } from '../conversation/conversation.ts';
import { type Effects, ifText } from '../conversation/effects.ts';
import type { CommandEvent, PromptEvent } from '../conversation/events.ts';
import { readText } from '../platform/encoding.ts';
import { errorText } from '../platform/files.ts';
import type { Mode } from '../settings/schema.ts';

interface Command {
  name: CommandName;
  args: string;
}

/** Longer prompts are never commands, and are not scanned. */
const MAX_COMMAND_CHARS = 2000;

const PHRASES = [
  /^tersel ((?:default )?(?:on|off))$/,
  /^(?:turn|switch) tersel (on|off)$/,
  /^(?:turn|switch) (on|off) tersel$/,
  /^(enable|disable|start|stop) tersel$/,
];
const VERBS: Record<string, Mode> = { enable: 'on', start: 'on', disable: 'off', stop: 'off' };

/** The switch can also be worked by a prompt that is nothing but one of its phrases. */
function readPhrase(prompt: string): Command | undefined {
  if (prompt.length > 100 || !prompt.toLowerCase().includes('tersel')) return undefined;
  const text = prompt.trim().toLowerCase().replace(/\s+/g, ' ').replace(/[.!]$/, '');
  const word = PHRASES.map((phrase) => phrase.exec(text)?.[1]).find(Boolean);
  return word ? { name: 'toggle', args: VERBS[word] ?? word } : undefined;
}

/** Whether the user has written a command or a skill of their own under this name. */
function isTaken({ commandFiles }: LiveConversation, name: string): boolean {
  return (commandFiles?.(name) ?? []).some((path) => readText(path)?.includes(UNANSWERED) === false);
}

function readSlashCommand(conversation: LiveConversation, prompt: string): Command | undefined {
  // Some clients show the hook a command's file after they have filled it in.
  const typed = prompt.replace(UNANSWERED, '').trim();
  if (!typed.startsWith('/')) return undefined;
  const [, qualified, word, args = ''] = /^\/(tersel:)?([\w-]+)(?:[ \t]+(.*))?$/i.exec(typed) ?? [];
  const name = COMMANDS.find((one) => one.name === word?.toLowerCase())?.name;
  if (!name || (!qualified && isTaken(conversation, name))) return undefined;
  return { name, args };
}

/** An ordinary prompt loads none of these. */
async function run(conversation: LiveConversation, { name, args }: Command, canCarryNow: boolean): Promise<Effects> {
  switch (name) {
    case 'toggle':
      return ifText('reply', (await import('./toggle.ts')).runToggle(conversation, args));
    case 'tersel':
      return ifText('reply', (await import('./tersel.ts')).runTersel(conversation, args));
    case 'carry':
      return (await import('../levers/carry/carry.ts')).runCarry(conversation, args, canCarryNow);
  }
}

/** Runs the prompt if all of it is one of tersel's commands. Then the effects include a reply; otherwise there are none. */
export async function answerCommand(
  conversation: LiveConversation,
  { type, text, machineMade }: PromptEvent | CommandEvent,
): Promise<Effects> {
  if (machineMade || text.length > MAX_COMMAND_CHARS) return [];
  const { stopsPrompts, carry } = conversation.capabilities;
  // Where the reply could not be shown, only the switch's phrases count: the model hears of those itself.
  const canReply = type === 'command' || stopsPrompts;
  const command = readPhrase(text) ?? (canReply ? readSlashCommand(conversation, text) : undefined);
  if (!command) return [];
  try {
    // Only code inside the client can replace the history, and that code sends commands as such.
    return await run(conversation, command, type === 'command' && carry === 'in-place');
  } catch (error) {
    // A command that fails must still be answered, or it would go to the model.
    return [{ type: 'reply', text: `tersel could not run /${command.name}: ${errorText(error)}` }];
  }
}
