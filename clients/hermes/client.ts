import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { COMMANDS } from '../../rules/commands.ts';
import { PROMPT_COMMANDS } from '../../rules/prompts.ts';
import { ownFile } from '../shared/install/artifacts.ts';
import { pluginProbes } from '../shared/install/inspect.ts';
import { blockInFirst } from '../shared/install/project-rules.ts';
import type { Artifact, Client, Problem, Target } from '../types.ts';
import { dialect, PROJECT_FILES } from './dialect.ts';
import { hermesHome } from './home.ts';
import { transcripts } from './transcript.ts';

const PLUGIN = 'plugins/tersel';
const ENABLE = 'hermes plugins enable tersel';

function artifacts({ root, version, hook, asset }: Target): Artifact[] {
  const commands = Object.fromEntries(COMMANDS.map(({ name, description }) => [name, description]));
  const prompts = Object.fromEntries(
    PROMPT_COMMANDS.map(({ name, description, body }) => [name, { description, body: body('$ARGUMENTS') }]),
  );
  // JSON lists and objects of strings are Python as well.
  const shim = asset('hermes-shim.py')
    .replace('HOOK_COMMAND = []', () => `HOOK_COMMAND = ${JSON.stringify(hook)}`)
    .replace('COMMANDS = {}', () => `COMMANDS = ${JSON.stringify(commands)}`)
    .replace('PROMPTS = {}', () => `PROMPTS = ${JSON.stringify(prompts)}`);
  const manifest = `name: tersel\nversion: "${version}"\ndescription: Terse rules and smaller tool output\n`;
  return [
    ownFile(join(root, PLUGIN, '__init__.py'), shim),
    ownFile(join(root, PLUGIN, 'plugin.yaml'), manifest),
    { kind: 'litter', path: join(root, PLUGIN, '__pycache__') },
  ];
}

const PLUGINS_SECTION = /^plugins:.*(?:\r?\n(?:[ \t].*)?)*/m;

/** Whether a list under the `plugins` key of config.yaml names tersel, in block or in flow style. */
function listsTersel(config: string, list: string): boolean {
  const plugins = PLUGINS_SECTION.exec(config.replace(/\r|#.*/g, ''))?.[0] ?? '';
  const items = new RegExp(`\\b${list}:\\s*(\\[[^\\]]*|(?:-.*\\s*)*)`).exec(plugins)?.[1] ?? '';
  return /(?<![\w-])tersel(?![\w-])/.test(items);
}

/** Undoes `hermes plugins enable` and `disable`, in the block style that Hermes writes. Any other form is the user's. */
function withoutTersel(section: string): string {
  return section
    .replace(/^( {2}(?:en|dis)abled:)\r?\n +- tersel$(?!(?:\s|#.*$)*-)/gm, '$1 []')
    .replace(/\r?\n +- tersel$(?<=^ {2}(?:en|dis)abled:(?:\r?\n +- .*)+)/gm, '')
    .replace(/\r?\n {4}tersel:\r?\n {6}allow_tool_override: \w+$(?!(?:\s|#.*$)*^ {5})/m, '')
    .replace(/\r?\n {2}entries:$(?!(?:\s|#.*$)*^ {3})/m, (line) => (section.includes(' tersel:') ? '' : line));
}

/** Enabling a plugin is the user's consent to it, so tersel never does that. */
function problems({ root }: Target): Problem[] {
  const config = readText(join(root, 'config.yaml')) ?? '';
  if (listsTersel(config, 'enabled') && !listsTersel(config, 'disabled')) return [];
  return [{ level: 'fail', message: 'Hermes skips the plugin until you enable it', fix: ENABLE }];
}

export const hermes: Client = {
  id: 'hermes',
  name: 'Hermes Agent',
  detect: { commands: ['hermes'] },
  home: hermesHome,
  artifacts,
  traces: ({ root }) => [
    { path: join(root, 'config.yaml'), remove: (text) => text.replace(PLUGINS_SECTION, withoutTersel) },
  ],
  project: blockInFirst(...PROJECT_FILES),
  loads: {
    memory: ['$/SOUL.md', `./${PROJECT_FILES.join('|')}`],
    skills: ['$/skills/'],
  },
  dialect,
  transcripts,
  tested: 'stand-in',
  next: `Run "${ENABLE}", and restart Hermes. /toggle switches tersel off and on.`,
  probes: ({ root }) => pluginProbes(join(root, PLUGIN, '__init__.py')),
  problems,
};
