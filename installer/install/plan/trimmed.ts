import type { Edit } from '../../../clients/shared/inventory/types.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { sameValue } from '../../../hooks/platform/jsonc/edit.ts';
import { inFile } from '../../../hooks/platform/jsonc/parse.ts';
import { addEntry, holdsEntry } from '../edits/json.ts';
import { addKey, holdsKey, lineOf, readLine } from '../edits/toml.ts';
import type { Installation, Trimmed } from '../record/record.ts';
import type { Goal } from './types.ts';

export type Item = Pick<Trimmed, 'kind' | 'name'>;

export const sameItem = (a: Item, b: Item): boolean => a.kind === b.kind && a.name === b.name;

/** Whether the edit's file has its value, whoever wrote it. */
export function isInEffect(edit: Edit): boolean {
  const text = readText(edit.path) ?? '';
  const bare = (line = ''): string => line.replace(/#.*|\s/g, '');
  return inFile(edit.path, () =>
    edit.kind === 'toml' ? bare(readLine(text, edit)?.line) === bare(lineOf(edit)) : holdsEntry(text, edit),
  );
}

/** False if the user has a value there, or has written the setting in a form that leaves no place for the edit. */
export function canBeMade(edit: Edit): boolean {
  const text = readText(edit.path) ?? '';
  try {
    return (edit.kind === 'toml' ? addKey(text, edit) : addEntry(text, edit)) !== undefined;
  } catch {
    return false;
  }
}

/** What the record lists as trimmed afterwards, and the edits to be there. One that the user took out is not redone. */
export function planTrimmed(goal: Goal, installation?: Installation): { trimmed: Trimmed[]; edits: Edit[] } {
  const earlier = installation?.trimmed ?? [];
  const trimmed = goal.artifacts.length === 0 ? [] : (goal.trim?.trimmed ?? earlier);
  const isStillOurs = (edit: Edit): boolean => {
    // An entry is its edit with a few fields more.
    const isRecorded = installation?.entries.some((entry) => sameValue({ ...entry, ...edit }, entry)) ?? false;
    return isRecorded && isInEffect(edit) && (edit.kind !== 'toml' || holdsKey(readText(edit.path) ?? '', edit));
  };
  const edits = trimmed.flatMap((item) =>
    earlier.some((one) => sameItem(one, item)) ? item.edits.filter(isStillOurs) : item.edits,
  );
  return { trimmed, edits };
}
