import type { Told } from '../../hooks/conversation/state.ts';
import type { ClientText } from '../../hooks/history/model.ts';
import { INSTALLED_NOTICE, OFF_NOTICE, ON_NOTICE, RULES_TITLE } from '../../rules/text.ts';

/** The texts by which the module, the scripts and the transcript's reader know tersel's own work. */

/** The instructions of the compactions that the module starts. No carry takes them for a request. */
export const BY_HAND = '[tersel: carry]';
export const AUTOMATIC = '[tersel: automatic carry]';
export const UNDO = '[tersel: undo the carry]';
export const OWN_COMPACTIONS = [BY_HAND, AUTOMATIC, UNDO];

export const NOT_NOW = 'tersel kept the history.';

/**
 * The client draws no message that has the first tag, which matters on resume, when it draws before the module has
 * loaded. It offers none that has the second in `/rewind`, where picking a carry would leave an empty history.
 */
export const UNDRAWN =
  '<local-command-caveat>Added by tersel.</local-command-caveat><local-command-stdout></local-command-stdout>';

/** The rows between these two are copies, which an undo has made. */
export const RESTORED_START = '[tersel: the carry was undone, and the history follows]';
export const RESTORED_END = '[tersel: end of the restored history]';

const SIGNS: [string, Told][] = [
  [RULES_TITLE, 'rules'],
  [INSTALLED_NOTICE, 'rules'],
  [ON_NOTICE, 'rules'],
  [OFF_NOTICE, 'off'],
];

/** What a history last told the model about the rules. `find` gives the place of a text's last copy in it, or -1. */
export function findTold(find: (text: string) => number, start = -1): Told {
  const found = SIGNS.map(([sign, told]) => ({ at: find(sign), told }));
  return found.filter(({ at }) => at > start).sort((a, b) => b.at - a.at)[0]?.told ?? 'nothing';
}

/** The types of attachment whose wording may be shortened. */
export const TEXT_KINDS: Record<string, ClientText['kind']> = {
  skill_listing: 'listing',
  agent_listing_delta: 'listing',
  task_reminder: 'notice',
  todo_reminder: 'notice',
  edited_text_file: 'notice',
};

/** The entry points at which a person drives the client through a stream, and not at a terminal. */
export const ATTENDED_HOST = /^claude-(?:desktop|vscode)$/;
