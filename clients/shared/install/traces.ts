import { isBare, nodeAt, removeMember, removeValue } from '../../../hooks/platform/jsonc/edit.ts';
import { PROMPT_COMMANDS } from '../../../rules/prompts.ts';
import type { Trace } from '../../types.ts';

/** `toggle` and `carry` are left out, since a user may have a command of that name. */
export const OWN_NAMES = ['tersel', ...PROMPT_COMMANDS.map(({ name }) => name)];

/** Takes the keys or items with these names out of one object or list, and the containers that this empties. */
export function withoutNames(text: string, keys: string[], names: string[]): string {
  const parent = nodeAt(text, keys);
  const own = parent?.members?.find(({ key, node }) => names.includes(key ?? String(node.value)));
  if (!parent || !own) return text;
  let next = removeMember(text, parent, own);
  for (let depth = keys.length; depth > 0 && isBare(next, keys.slice(0, depth)); depth--)
    next = removeValue(next, keys.slice(0, depth));
  return withoutNames(next, keys, names);
}

/** For a JSON file that names tersel under these top-level keys, or with none, at its top level. */
export function jsonTrace(path: string, keys: string[] = [], names = OWN_NAMES): Trace {
  const places = keys.length > 0 ? keys.map((key) => [key]) : [[]];
  return { path, remove: (text) => places.reduce((rest, place) => withoutNames(rest, place, names), text) };
}
