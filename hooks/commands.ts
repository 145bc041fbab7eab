import { COMMANDS, type CommandName, UNANSWERED } from '../rules/commands.ts';
import type { Conversation } from './state/conversation.ts';
import { readPhrase, runSwitch } from './switch.ts';

/** Each does its command's work, and returns the answer for the user. */
const HANDLERS: Record<CommandName, (conversation: Conversation, args: string) => string> = { toggle: runSwitch };

export interface Prompt {
  text: string;
  /** The client wrote this turn, for instance to report on a background task. */
  machineMade?: boolean;
  /** Whether the user has a command of their own under this name. */
  isTaken?: (name: CommandName) => boolean;
}

/** Longer prompts are never commands, and are not scanned. */
const MAX_COMMAND_CHARS = 2000;

/** The answer for the user, if the whole prompt is one of tersel's commands or one of the switch's phrases. */
export function answerCommand(conversation: Conversation, { text, machineMade, isTaken }: Prompt): string | undefined {
  if (machineMade || text.length > MAX_COMMAND_CHARS) return undefined;
  const phrase = readPhrase(text);
  if (phrase) return runSwitch(conversation, phrase);
  // Some clients show the hook a command's file after they have filled it in.
  const typed = text.replace(UNANSWERED, '').trim();
  const [, qualified, word, args = ''] = /^\/(tersel:)?([\w-]+)(?:[ \t]+(.*))?$/i.exec(typed) ?? [];
  const name = COMMANDS.find((one) => one.name === word?.toLowerCase())?.name;
  return name && (qualified || !isTaken?.(name)) ? HANDLERS[name](conversation, args) : undefined;
}
