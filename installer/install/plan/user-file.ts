import type { JsonEntry, TomlEntry } from '../../../clients/types.ts';
import { linesNotIn } from '../../../hooks/compress/shape.ts';
import { decodeText } from '../../../hooks/platform/encoding.ts';
import { parseRecord } from '../../../hooks/platform/files.ts';
import { sameValue } from '../../../hooks/platform/jsonc/edit.ts';
import { inFile, parseJsonc } from '../../../hooks/platform/jsonc/parse.ts';
import { checkToml, startsWithPath } from '../../../hooks/platform/toml.ts';
import { editedHooks, repointHook, runsHook } from '../edits/hooks.ts';
import { addEntry, holdsEntry, removeEntry } from '../edits/json.ts';
import { sameInAnyHome } from '../edits/marks.ts';
import { addKey, holdsKey, lineOf, readLine, removeKey, replaceKey } from '../edits/toml.ts';
import type { RecordedJson, RecordedToml } from '../record/record.ts';
import type { PathPlan, PathState } from './types.ts';

/**
 * Applies a text edit in the file's own encoding, and has `parse` read the result before anything is written. A file
 * that tersel made goes once nothing is left in it, and one that held only space or comments gets those back. `shell`
 * is what an edit adds to such a file and does not take out.
 */
export function edit(
  state: PathState,
  change: (text: string) => string,
  parse: (text: string) => unknown,
  shell?: RegExp,
): Buffer | undefined {
  const { text, encode } = decodeText(state.current ?? Buffer.alloc(0));
  const next = inFile(state.path, () => change(text));
  if (next === text) return state.current;
  const original = state.original ? decodeText(state.original).text : '';
  const restored = shell ? next.replace(shell, '').trim() === original.trim() : next === '' && original.trim() === '';
  if (restored) return state.original;
  // The text as it is goes first, so that a fault of its own is reported with the right line.
  for (const one of [text, next]) inFile(state.path, () => parse(one));
  const bytes = encode(next);
  if (encode('\u0100').length === 1 && /[\u0100-\uffff]/.test(next))
    throw new Error(`${state.path} is not in UTF-8, and cannot hold tersel's text. Save it as UTF-8 and run again.`);
  return bytes;
}

/** The lines that went from a TOML text although tersel did not write them, as keys that were added to its table. */
function lostLines(before: string, after: string, had: RecordedToml[]): string | undefined {
  const spare = [...after.split('\n'), ...had.flatMap((one) => [lineOf(one), `[${one.table.join('.')}]`])];
  const lost = linesNotIn(before.split('\n'), spare, (line) => line.trim());
  return lost.length > 0 ? `${lost.join('\n')}\n` : undefined;
}

function keptNote(text: string, entry: TomlEntry): string {
  const { path, table, key } = entry;
  if (readLine(text, entry)) return `${path} already sets ${[...table, key].join('.')}, so your value was kept.`;
  return `${path} has no place for ${key}, which was left out. It needs [${table.join('.')}] written as a table.`;
}

export function planToml(state: PathState, wanted: TomlEntry[], had: RecordedToml[]): PathPlan {
  const entries: RecordedToml[] = [];
  const notes: string[] = [];
  let displaced: string | undefined;
  const sameKey = (a: TomlEntry, b: TomlEntry): boolean => sameValue([a.table, a.key], [b.table, b.key]);
  const change = (start: string): string => {
    const held = had.filter((entry) => holdsKey(start, entry));
    const leaving = held.filter((entry) => !wanted.some((one) => sameKey(one, entry)));
    // A header that was made for a key which now leaves passes to tersel's other keys under it, and goes with the last.
    const inherit = (entry: RecordedToml): RecordedToml =>
      leaving.some((one) => one.madeTable && sameValue(one.table, entry.table)) ? { ...entry, madeTable: true } : entry;
    let text = leaving.map(inherit).reduceRight(removeKey, start);
    for (const one of wanted) {
      const own = readLine(text, one) && held.find((entry) => sameKey(entry, one));
      const added = own ? ([replaceKey(text, one), { ...inherit(own), ...one }] as const) : addKey(text, one);
      if (added) entries.push(added[1]);
      else notes.push(keptNote(text, one));
      text = added?.[0] ?? text;
    }
    displaced = lostLines(start, text, had);
    return text;
  };
  return { after: edit(state, change, checkToml), entries, notes, displaced };
}

/** A container that was made for an entry which now leaves passes to those that stay in it, and goes with the last. */
function inheritContainers({ keys, existed }: RecordedJson, leaving: RecordedJson[]): number {
  const makers = leaving.filter((one) => startsWithPath(keys, one.keys.slice(0, one.existed + 1)) && !one.follows);
  return Math.min(existed, ...makers.map((one) => one.existed));
}

export function planJson(state: PathState, wanted: JsonEntry[], had: RecordedJson[]): PathPlan {
  const alike = (a: JsonEntry, b: RecordedJson): boolean =>
    a.kind === b.kind && sameValue(a.keys, b.keys) && (b.follows ? sameValue : sameInAnyHome)(a.value, b.value);
  const entries: RecordedJson[] = [];
  const notes: string[] = [];
  const edited: string[] = [];
  const change = (start: string): string => {
    const stays = (entry: RecordedJson): boolean => wanted.some((one) => alike(one, entry)) && holdsEntry(start, entry);
    const leaving = had.filter((entry) => !stays(entry));
    edited.push(...leaving.filter(runsHook).flatMap((entry) => editedHooks(start, entry)));
    // Last in, first out: the first entry is the one that made the containers which later ones share.
    let text = leaving.reduceRight(removeEntry, start);
    for (const entry of had.filter(stays)) {
      const value = wanted.find((one) => alike(one, entry))?.value;
      const current = { ...entry, value, existed: inheritContainers(entry, leaving) };
      entries.push(current);
      if (!runsHook(current) || entry.follows) continue;
      const before = editedHooks(text, current);
      text = repointHook(text, current);
      if (editedHooks(text, current).length < before.length) edited.push(...before);
    }
    for (const one of wanted) {
      const added = addEntry(text, one);
      if (!added) continue;
      text = added[0];
      entries.push(added[1]);
    }
    if (wanted.some(({ strict }) => strict) && !parseRecord(text.trim())) {
      notes.push(
        `${state.path} has comments or trailing commas. They were kept, but the client ignores the whole file until you remove them.`,
      );
    }
    return text;
  };
  const after = edit(state, change, parseJsonc, /\{\s*\}\s*$/);
  return { after, entries, notes, displaced: edited.map((part) => `${part}\n`).join('') || undefined };
}
