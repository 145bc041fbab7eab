/** A slash command that a hook answers, with no model call. Every client declares each of these in its own form. */
interface SlashCommand {
  name: string;
  description: string;
  hint: string;
  /** What the user is told at install when a command of their own has the name. */
  ifTaken: string;
}

export const COMMANDS = [
  {
    name: 'toggle',
    description: 'Switch tersel on or off',
    hint: '[on|off|default on|default off]',
    ifTaken: 'toggle stays your own command. Type "tersel off" or "tersel on" to switch.',
  },
  {
    name: 'tersel',
    description: "Show or change tersel's settings",
    hint: '[status|stats|search <words>|map <id>|last|persona <name>|raw-next|config ...]',
    ifTaken: 'tersel stays your own command. Use "tersel config" and "tersel stats" in a terminal.',
  },
  {
    name: 'carry',
    description: 'Fold old tool output, and keep the conversation',
    hint: '[undo|deep|last|<conversation>]',
    ifTaken: 'carry stays your own command. Use "tersel pack" and "tersel map" in a terminal.',
  },
] as const satisfies readonly SlashCommand[];

export type CommandName = (typeof COMMANDS)[number]['name'];

/** The text of every command's file. It reaches the model only when the hooks are not running. */
export const UNANSWERED =
  'The tersel hook did not answer this command. Tell the user to run `tersel doctor`, and do nothing else.';

/** The two answers to `/carry undo`, which only the code inside a client can choose between. */
export const UNDONE = 'tersel put the history back.';
export const NOTHING_TO_UNDO = 'tersel has no carry to undo in this conversation.';

/** A skill that only the user can call, so that it costs no context until then. */
export const GUIDE = {
  name: 'tersel',
  description: 'Get back tool output that tersel left out',
  body: `tersel shortens tool output before you read it. A "[tersel: ...]" marker says what was left out and names the file that holds the whole original.

1. Find the marker of the output that the user means: the latest one, unless they say otherwise.
2. Search that file for what is needed, or read a range of it. Reading it is never shortened.
3. Run the command again only if the file says that it has expired.

The user can type /toggle to switch tersel off for this conversation, and run \`tersel doctor\` when it misbehaves.
`,
};
