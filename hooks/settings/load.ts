import { join } from 'node:path';
import { readText } from '../platform/encoding.ts';
import { parseObject } from '../platform/jsonc/parse.ts';
import { type Machine, ownPath, projectRoot } from '../platform/machine.ts';
import { isObject, valueAt } from '../values.ts';
import {
  SCHEMA,
  SETTING_KEYS,
  SETTINGS_VERSION,
  type Setting,
  type SettingKey,
  type Settings,
  variableOf,
} from './schema.ts';
import { readTrustedSettings } from './trust.ts';

export interface Layer {
  source: 'project' | 'user';
  path: string;
  values: Record<string, unknown>;
  /** Of a project's values, those that do not apply until the user trusts them. */
  waiting?: Partial<Record<SettingKey, unknown>>;
}

export function settingsPath(machine: Machine, source: Layer['source'] = 'user'): string {
  return join(source === 'user' ? ownPath(machine, 'config') : join(projectRoot(machine), '.tersel'), 'config.json');
}

export function readLayer(machine: Machine, source: Layer['source']): Layer {
  const path = settingsPath(machine, source);
  const values = parseObject(path, readText(path) ?? '');
  if (Number(values.version ?? SETTINGS_VERSION) > SETTINGS_VERSION) {
    throw new Error(
      `${path} has version ${values.version}, which a newer tersel wrote. Install that version or a later one.`,
    );
  }
  return { source, path, values };
}

/** The project's values that are less careful than the user's own, and that the user has not agreed to. */
function findWaiting(machine: Machine, project: Layer, user: Layer): Layer['waiting'] {
  if (Object.keys(project.values).length === 0) return undefined;
  const trusted = readTrustedSettings(machine);
  const waiting = SETTING_KEYS.flatMap((key) => {
    const { read, isCareful, default: fallback } = SCHEMA[key] as Setting<unknown>;
    const found = findSetting(key, {}, [project]);
    // A wrong value is left to be reported as an error.
    const value = found && read(found.value);
    if (value === undefined) return [];
    const own = read(valueIn(user, key)) ?? fallback;
    const isAgreed = [own, trusted[key]].some((one) => JSON.stringify(one) === JSON.stringify(value));
    return isAgreed || isCareful?.(value, own) ? [] : [[key, value]];
  });
  return Object.fromEntries(waiting);
}

/** The settings files, strongest first. */
export function readLayers(machine: Machine): Layer[] {
  const project = readLayer(machine, 'project');
  const user = readLayer(machine, 'user');
  return [{ ...project, waiting: findWaiting(machine, project, user) }, user];
}

/** Says what the project's file asks for in vain, a line for each setting. */
export function describeWaiting(layers: readonly Layer[]): string[] {
  return layers.flatMap(({ path, waiting = {} }) =>
    Object.entries(waiting).map(
      ([key, value]) =>
        `${path}: ${key} = ${JSON.stringify(value)} waits for "tersel trust", so your own value applies.`,
    ),
  );
}

/** `"compress": false` is short for `"compress": { "enabled": false }`. */
export function isShort(values: Layer['values'], group: string): boolean {
  return `${group}.enabled` in SCHEMA && values[group] !== undefined && !isObject(values[group]);
}

function valueIn({ values }: Layer, key: string): unknown {
  const [group = '', name] = key.split('.');
  if (name === 'enabled' && isShort(values, group)) return values[group];
  return values[key] ?? valueAt(values, key.split('.'));
}

/** A setting's value as it was written, and where. */
export interface Found {
  source: 'environment' | Layer['source'];
  /** The variable, or the file. */
  where: string;
  value: unknown;
}

export function findSetting(key: SettingKey, env: Machine['env'], layers: Layer[]): Found | undefined {
  const variable = variableOf(key);
  const given = env[variable]?.trim();
  if (given) return { source: 'environment', where: variable, value: given };
  for (const layer of layers) {
    const isIgnored = layer.source === 'project' && (SCHEMA[key].userOnly || layer.waiting?.[key] !== undefined);
    const value = isIgnored ? undefined : valueIn(layer, key);
    if (value !== undefined && value !== null) return { source: layer.source, where: layer.path, value };
  }
  return undefined;
}

/** A wrong value is an error, never a silent default. */
export function checkSetting(key: SettingKey, found: Found | undefined): unknown {
  const setting = SCHEMA[key];
  const read = found ? setting.read(found.value) : setting.default;
  if (read !== undefined) return read;
  const where = found?.source === 'environment' ? found.where : `${found?.where}: "${key}"`;
  const value = JSON.stringify(found?.value).replace(/(?<=^.{80}).+/, '...');
  throw new Error(`${where} is ${value}. Set it to ${setting.expects}, or remove it.`);
}

function settingsFrom(env: Machine['env'], layers: Layer[]): Settings {
  const filled = layers.filter(({ values }) => Object.keys(values).length > 0);
  const entries = SETTING_KEYS.map((key) => [key, checkSetting(key, findSetting(key, env, filled))]);
  return Object.fromEntries(entries) as Settings;
}

/** Environment, then project, then user, then defaults. */
export function loadSettings(machine: Machine): Settings {
  return settingsFrom(machine.env, readLayers(machine));
}

/** The same without the project's file. */
export function loadOwnSettings(machine: Machine): Settings {
  return settingsFrom(machine.env, [readLayer(machine, 'user')]);
}

/** What holds beyond this shell and this folder: the user's file, under that of `project` if one is given. */
export function lastingSettings(machine: Machine, project?: string): Settings {
  if (project) return settingsFrom({}, readLayers({ ...machine, cwd: project }));
  return settingsFrom({}, [readLayer(machine, 'user')]);
}

export function defaultSettings(): Settings {
  return settingsFrom({}, []);
}

/** What a team shares: the project's file alone. */
export function teamSettings(machine: Machine): Settings {
  return settingsFrom({}, [readLayer(machine, 'project')]);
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
