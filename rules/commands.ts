/** A slash command that a hook answers. The body reaches the model only when the hooks are not running. */
export const TOGGLE_COMMAND = {
  name: 'toggle',
  description: 'Switch tersel on or off',
  hint: '[on|off|default on|default off]',
  body: 'The tersel hook did not answer this command. Tell the user to run `tersel doctor`, and do nothing else.',
};
