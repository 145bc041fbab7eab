import { join } from 'node:path';
import { readText } from './encoding.ts';
import { isObject, parseObject, valueAt } from './jsonc/parse.ts';
import { type Machine, ownPath, projectRoot } from './machine.ts';
import { SCHEMA, SETTINGS_VERSION, type Setting, type Settings } from './schema.ts';

export interface Layer {
  source: 'project' | 'user';
  path: string;
  values: Record<string, unknown>;
}

export function userSettingsPath(machine: Machine): string {
  return ownPath(machine, 'config', 'config.json');
}

function readLayer(source: Layer['source'], path: string): Layer {
  const values = parseObject(path, readText(path) ?? '');
  if (Number(values.version ?? SETTINGS_VERSION) > SETTINGS_VERSION) {
    throw new Error(`${path} has version ${values.version}, which a newer tersel wrote. Run: npx tersel@latest`);
  }
  return { source, path, values };
}

/** The settings files, strongest first. */
export function readLayers(machine: Machine): Layer[] {
  const project = join(projectRoot(machine), '.tersel', 'config.json');
  return [readLayer('project', project), readLayer('user', userSettingsPath(machine))];
}

function valueIn({ values }: Layer, key: string): unknown {
  // `"compress": false` is short for `"compress": { "enabled": false }`.
  const [group = '', name] = key.split('.');
  if (name === 'enabled' && values[group] !== undefined && !isObject(values[group])) return values[group];
  return values[key] ?? valueAt(values, key.split('.'));
}

function resolve(key: string, setting: Setting<unknown>, machine: Machine, layers: Layer[]): unknown {
  const check = (value: unknown, where: string): unknown => {
    const read = setting.read(value);
    if (read !== undefined) return read;
    throw new Error(`${where} is ${JSON.stringify(value)}. Set it to ${setting.expects}, or remove it.`);
  };
  const variable = machine.env[setting.env]?.trim();
  if (variable) return check(variable, setting.env);
  for (const layer of layers) {
    const value = setting.userOnly && layer.source === 'project' ? undefined : valueIn(layer, key);
    if (value !== undefined && value !== null) return check(value, `${layer.path}: "${key}"`);
  }
  return setting.default;
}

/** Environment, then project, then user, then defaults. A wrong value is an error, never a silent default. */
export function loadSettings(machine: Machine): Settings {
  const layers = readLayers(machine);
  const entries = Object.entries(SCHEMA).map(([key, setting]) => [key, resolve(key, setting, machine, layers)]);
  return Object.fromEntries(entries) as Settings;
}

/** Keys that no setting has: typing mistakes, or settings of a newer version. */
export function unknownKeys({ values }: Layer): string[] {
  const flatten = (value: Record<string, unknown>, prefix: string): string[] =>
    Object.entries(value).flatMap(([name, inner]) => {
      const key = prefix + name;
      if (key in SCHEMA || ['version', '$schema'].includes(key)) return [];
      if (isObject(inner)) return flatten(inner, `${key}.`);
      return `${key}.enabled` in SCHEMA ? [] : [key];
    });
  return flatten(values, '');
}
