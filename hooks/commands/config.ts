import { shapesRules } from '../levers/rules/style.ts';
import { errorText, parseJson } from '../platform/files.ts';
import type { Machine } from '../platform/machine.ts';
import {
  checkSetting,
  describeWaiting,
  type Found,
  findSetting,
  type Layer,
  readLayer,
  readLayers,
  settingsPath,
  unknownKeys,
} from '../settings/load.ts';
import { removeSettings, saveSetting } from '../settings/save.ts';
import { SCHEMA, SETTING_KEYS, type SettingKey, type Settings } from '../settings/schema.ts';
import { trustSettings } from '../settings/trust.ts';

export interface ConfigAnswer {
  lines: string[];
  data: object;
  failed?: boolean;
  /** The rules may have changed: installed rule files need a refresh, and a running conversation the new text. */
  restyled?: boolean;
}

/** The request is wrong, as opposed to a file. */
export class ConfigMistake extends Error {
  /** The word that is no setting, if that is the mistake. */
  key?: string;
}

type Action = (machine: Machine, scope: Layer['source'], words: string[]) => ConfigAnswer;

export const CONFIG_USAGE = 'get <key> | set <key> <value> | list | reset [key] | path';

const show = ({ key, value }: Described): string => `${key} = ${JSON.stringify(value)}`;

export interface Described {
  key: SettingKey;
  value: unknown;
  source: Found['source'] | 'default';
  /** The variable or the file that the value came from. */
  where?: string;
  /** Why the value is refused. */
  problem?: string;
}

/** A setting's value and its origin. A wrong value is described, not thrown, so that it can be seen and fixed. */
function describeSetting(key: SettingKey, env: Machine['env'], layers: Layer[]): Described {
  const found = findSetting(key, env, layers);
  const origin = { source: found?.source ?? 'default', where: found?.where } as const;
  try {
    return { key, value: checkSetting(key, found), ...origin };
  } catch (error) {
    return { key, value: found?.value, ...origin, problem: errorText(error) };
  }
}

function keyOf(word = ''): SettingKey {
  const key = SETTING_KEYS.find((one) =>
    [word, `${word}.enabled`].some((name) => name.toLowerCase() === one.toLowerCase()),
  );
  if (key) return key;
  const message = `${word ? `unknown setting "${word}"` : 'name a setting'}. "config list" shows them all.`;
  throw Object.assign(new ConfigMistake(message), { key: word });
}

const get: Action = (machine, _, [word]) => {
  const one = describeSetting(keyOf(word), machine.env, readLayers(machine));
  if (one.problem) throw new Error(one.problem);
  return { data: one, lines: [typeof one.value === 'string' ? one.value : JSON.stringify(one.value)] };
};

const list: Action = (machine) => {
  const layers = readLayers(machine);
  const settings = SETTING_KEYS.map((key) => describeSetting(key, machine.env, layers));
  const problems = settings.flatMap(({ problem }) => problem ?? []);
  const ignored = layers.flatMap((layer) => unknownKeys(layer).map((key) => `${layer.path}: "${key}" is no setting.`));
  const waiting = describeWaiting(layers);
  const rows = settings.map((one) => `${show(one).padEnd(40)}  ${one.source}${one.where ? ` (${one.where})` : ''}`);
  return {
    data: { settings, ignored, waiting },
    lines: [...rows, ...ignored, ...waiting, ...problems],
    failed: problems.length > 0,
  };
};

/** A list is given as JSON, as one word an item, or as one word that the setting splits. */
function readValue(key: SettingKey, words: string[]): unknown {
  const text = words.join(' ');
  if (!Array.isArray(SCHEMA[key].default)) return text;
  if (text.startsWith('[')) return parseJson(text);
  return words.length > 1 ? words : text;
}

const set: Action = (machine, scope, [word, ...words]) => {
  const key = keyOf(word);
  const { read, expects, userOnly } = SCHEMA[key];
  const value = words.length > 0 ? read(readValue(key, words)) : undefined;
  if (value === undefined) throw new ConfigMistake(`${key} takes ${expects}. Nothing was changed.`);
  if (userOnly && scope === 'project')
    throw new ConfigMistake(`a project's file cannot set ${key}. Leave out --project.`);
  const path = settingsPath(machine, scope);
  // A broken file is refused before anything is written.
  readLayers(machine);
  saveSetting(machine, key, value as Settings[SettingKey], scope);
  // The user has just chosen this value, so it needs no further consent.
  if (scope === 'project') trustSettings(machine, { [key]: value });
  const { source, where } = describeSetting(key, machine.env, readLayers(machine));
  const hiddenBy = source === 'environment' || (source === 'project' && scope === 'user') ? where : undefined;
  const lines = [
    `${show({ key, value, source: scope })} in ${path}`,
    ...(hiddenBy ? [`${hiddenBy} overrides it here.`] : []),
  ];
  return { data: { key, value, path, hiddenBy }, lines, restyled: shapesRules(key) };
};

/** Says what each value was, so that a reset by mistake can be undone. */
const reset: Action = (machine, scope, [word]) => {
  const keys = word === undefined ? SETTING_KEYS : [keyOf(word)];
  const layer = readLayer(machine, scope);
  // Read as the user's, so that a key which a project may not set is removed too.
  const removed = keys
    .map((key) => describeSetting(key, {}, [{ ...layer, source: 'user' }]))
    .filter(({ where }) => where);
  removeSettings(machine, keys, scope);
  const lines = removed.map((one) => `Removed ${show(one)} from ${layer.path}`);
  return {
    data: { path: layer.path, removed: removed.map(({ key, value }) => ({ key, value })) },
    lines: lines.length > 0 ? lines : [`Nothing to reset in ${layer.path}`],
    restyled: removed.some(({ key }) => shapesRules(key)),
  };
};

const path: Action = (machine, scope) => ({
  data: { path: settingsPath(machine, scope) },
  lines: [settingsPath(machine, scope)],
});

const ACTIONS = new Map<string, [Action, maxWords: number]>([
  ['get', [get, 1]],
  ['set', [set, Number.POSITIVE_INFINITY]],
  ['list', [list, 0]],
  ['reset', [reset, 1]],
  ['path', [path, 0]],
]);

/** `scope` is the file that `set`, `reset` and `path` mean. */
export function runConfig(machine: Machine, [name = 'list', ...words]: string[], scope: Layer['source']): ConfigAnswer {
  const [action, maxWords = 0] = ACTIONS.get(name) ?? [];
  if (!action || words.length > maxWords) throw new ConfigMistake(`config takes: ${CONFIG_USAGE}`);
  return action(machine, scope, words);
}

/** What follows `/tersel config`. No shell has split it, so all after the key is one value. */
export function splitConfig(args: string): { words: string[]; scope: Layer['source'] } {
  const typed = args.split(/\s+/).filter(Boolean);
  const [name, key, ...rest] = typed.filter((word) => word !== '--project');
  const value = rest.length > 0 ? rest.join(' ').replace(/^(["'])(.*)\1$/, '$2') : undefined;
  const words = [name, key, value].filter((word) => word !== undefined);
  return { words, scope: typed.includes('--project') ? 'project' : 'user' };
}
