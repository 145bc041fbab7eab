import { join } from 'node:path';
import type { Machine } from '../../hooks/platform/machine.ts';
import { asFields, asRows, asText, valueAt } from '../../hooks/values.ts';
import { readJson } from '../shared/install/inspect.ts';
import { firstPresent } from '../shared/install/project-rules.ts';
import { pinnedParts, promptPart, serverPart, setJson, skillParts, switchOff } from '../shared/inventory/parts.ts';
import type { Activity, Edit, Inventory, Part, Setup } from '../shared/inventory/types.ts';
import { usesOfCall, usesOfPrompt } from '../shared/inventory/uses.ts';
import { type Found, parsedIfJson, sum } from '../shared/transcripts/reader.ts';
import { actionsSince, isVersion2InUse } from './database.ts';

/** OpenCode logs nothing of its prompt and tools. */
const VERSION_1 = {
  prompt: 2010,
  tools: {
    bash: 1255,
    task: 825,
    todowrite: 614,
    edit: 432,
    read: 415,
    webfetch: 294,
    grep: 280,
    glob: 242,
    write: 224,
    skill: 144,
  },
};
const VERSION_2 = {
  prompt: 1950,
  tools: {
    subagent: 566,
    edit: 328,
    question: 311,
    shell: 294,
    execute: 247,
    grep: 240,
    read: 214,
    webfetch: 175,
    glob: 141,
    write: 117,
    skill: 99,
    websearch: 90,
  },
};

/** By the key of its permission, which both versions read: a tool's names, and what goes with it. */
const OPTIONAL_TOOLS: [key: string, names: string[], givesUp: string][] = [
  ['task', ['task', 'subagent'], 'The model cannot start a subagent.'],
  ['todowrite', ['todowrite'], 'The model cannot keep a list of tasks.'],
  ['webfetch', ['webfetch'], 'The model cannot fetch a web page, except through the shell.'],
];

/** The client merges these, and a later one wins. */
const SETTINGS_FILES = ['config.json', 'opencode.json', 'opencode.jsonc'];

function parts(setup: Setup): Part[] {
  const { machine, root, recent } = setup;
  const version = recent[0] && isVersion2InUse(machine, recent[0].path) ? VERSION_2 : VERSION_1;
  const files = SETTINGS_FILES.map((name) => ({ path: join(root, name), settings: readJson(join(root, name)) }));
  const path = join(root, firstPresent(root, ['opencode.jsonc', 'opencode.json']) ?? 'opencode.json');
  const isSet = (...keys: string[]): boolean => files.some(({ settings }) => valueAt(settings, keys) !== undefined);
  const deny = (...keys: string[]): Edit => setJson(path, ['permission', ...keys], 'deny');
  // Version 2 has a list of rules of its own, to which the older form must not be added.
  const hasOwnRules = isSet('permissions');
  const tools = pinnedParts('tool', version.tools).map((part) => {
    const optional = OPTIONAL_TOOLS.find(([, names]) => names.includes(part.name));
    if (!optional) return part;
    const [key, names, givesUp] = optional;
    const wanted = hasOwnRules || names.some((name) => isSet('permission', name) || isSet('tools', name));
    return { ...part, usedAs: names.map((name) => `tool:${name}`), wanted, cut: switchOff(givesUp, deny(key)) };
  });
  const servers = files.flatMap((file) =>
    Object.entries(asFields(file.settings.mcp)).flatMap(([name, server]): Part[] => {
      if (!asFields(server).type) return [];
      const edit = setJson(file.path, ['mcp', name, 'enabled'], false);
      // Version 2 offers a server's tools to scripts, so their definitions are not what it sends.
      const part = serverPart(name, `${name}_*`, version === VERSION_1 ? server : undefined, edit);
      return [{ ...part, wanted: isSet('mcp', name, 'enabled') }];
    }),
  );
  const skills = skillParts(setup, (name) => deny('skill', name)).map((part) => ({
    ...part,
    wanted: hasOwnRules || isSet('permission', 'skill', part.name),
  }));
  const newServers = files
    .flatMap(({ settings }) => Object.entries(asFields(valueAt(settings, ['mcp', 'servers']))))
    .flatMap(([name, server]) => (asFields(server).type ? [serverPart(name, `${name}_*`)] : []));
  return [promptPart('', version.prompt), ...tools, ...servers, ...newServers, ...skills];
}

function* activity([newest]: Found[], machine: Machine, since: number): Generator<Activity> {
  for (const { time, tool, input, text, scripted } of newest ? actionsSince(machine, newest.path, since) : []) {
    const inScript = asRows(parsedIfJson(scripted)).flatMap((call) => usesOfCall(call.tool, call.input));
    yield { time: sum(time), uses: tool ? [...usesOfCall(tool, input), ...inScript] : usesOfPrompt(asText(text)) };
  }
}

export const inventory: Inventory = { parts, activity };
