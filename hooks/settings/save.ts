import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { decodeText } from '../platform/encoding.ts';
import { assertWritable, readBytes, writeAtomic } from '../platform/files.ts';
import { isBare, removeValue, setValue } from '../platform/jsonc/edit.ts';
import { inFile, parseObject } from '../platform/jsonc/parse.ts';
import type { Machine } from '../platform/machine.ts';
import { assertStaysInRepository } from '../platform/repository.ts';
import { isShort, type Layer, readLayer, settingsPath } from './load.ts';
import { SETTINGS_VERSION, type SettingKey, type Settings } from './schema.ts';

type Scope = Layer['source'];

/** Edits a settings file in place, and leaves the rest of it as it is. */
function editSettings(machine: Machine, scope: Scope, edit: (text: string, path: string) => string): void {
  const path = settingsPath(machine, scope);
  if (scope === 'project') assertStaysInRepository(machine, path);
  // Refuses a file that cannot be parsed, or that a newer version wrote.
  readLayer(machine, scope);
  const { text, encode } = decodeText(readBytes(path) ?? Buffer.from(`{\n  "version": ${SETTINGS_VERSION}\n}\n`));
  const edited = inFile(path, () => edit(text, path));
  if (edited === text) return;
  assertWritable(path);
  // A project's file is meant to be shared.
  mkdirSync(dirname(path), { recursive: true, mode: scope === 'user' ? 0o700 : 0o777 });
  writeAtomic(path, encode(edited), scope === 'user' ? 0o600 : 0o666);
}

export function saveSetting<Key extends SettingKey>(
  machine: Machine,
  key: Key,
  value: Settings[Key],
  scope: Scope = 'user',
): void {
  const keys = key.split('.');
  const [group = ''] = keys;
  editSettings(machine, scope, (text, path) => {
    const values = parseObject(path, text);
    // A key written with its dot wins over the nested one.
    if (key in values) return setValue(text, [key], value);
    if (!isShort(values, group)) return setValue(text, keys, value);
    if (key === `${group}.enabled`) return setValue(text, [group], value);
    return setValue(setValue(text, [group], { enabled: values[group] }), keys, value);
  });
}

/** A key that stands twice would otherwise leave its first value in force. */
function removeEvery(text: string, keys: string[]): string {
  let rest = text;
  for (let last: string | undefined; rest !== last; rest = removeValue(rest, keys)) last = rest;
  return rest;
}

export function removeSettings(machine: Machine, keys: readonly SettingKey[], scope: Scope): void {
  editSettings(machine, scope, (source, path) =>
    keys.reduce((text, key) => {
      const [group = '', name] = key.split('.');
      if (name === 'enabled' && isShort(parseObject(path, text), group))
        return removeEvery(removeEvery(text, [key]), [group]);
      const rest = removeEvery(removeEvery(text, [key]), key.split('.'));
      return rest !== text && isBare(rest, [group]) ? removeValue(rest, [group]) : rest;
    }, source),
  );
}
