import { decodeText } from './encoding.ts';
import { assertWritable, readBytes, writePrivate } from './files.ts';
import { setValue } from './jsonc/edit.ts';
import { inFile } from './jsonc/parse.ts';
import type { Machine } from './machine.ts';
import { SETTINGS_VERSION, type SettingKey, type Settings } from './schema.ts';
import { userSettingsPath } from './settings.ts';

/** Sets one value in the user's settings file, and leaves the rest of the file as it is. */
export function saveSetting<Key extends SettingKey>(machine: Machine, key: Key, value: Settings[Key]): void {
  const path = userSettingsPath(machine);
  assertWritable(path);
  const { text, encode } = decodeText(readBytes(path) ?? Buffer.from(`{\n  "version": ${SETTINGS_VERSION}\n}\n`));
  writePrivate(path, encode(inFile(path, () => setValue(text, key.split('.'), value))));
}
