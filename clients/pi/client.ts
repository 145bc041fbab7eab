import { join } from 'node:path';
import { nodeAt, removeItem } from '../../hooks/platform/jsonc/edit.ts';
import { asFields } from '../../hooks/values.ts';
import { GUIDE } from '../../rules/commands.ts';
import { SHARED_SKILLS } from '../shared/context/sources.ts';
import { commandText, jsonFile, ownFile, pluginFile, promptFiles, skillText } from '../shared/install/artifacts.ts';
import { pluginProbes, rivalPlugins } from '../shared/install/inspect.ts';
import { blockInFirst } from '../shared/install/project-rules.ts';
import type { Artifact, Client, OwnFile, Target } from '../types.ts';
import { dialect, PROJECT_FILES } from './dialect.ts';
import { piHome, transcripts } from './transcript.ts';

const PACKAGE = 'tersel';
const EXTENSION = `${PACKAGE}/tersel.mjs`;

function texts(folder: string): OwnFile[] {
  return [
    ownFile(join(folder, 'skills', GUIDE.name, 'SKILL.md'), skillText(GUIDE)),
    ...promptFiles((name) => join(folder, 'prompts', `${name}.md`), commandText, '$ARGUMENTS'),
  ];
}

/** A package, since Pi skips one whose folder is gone. The settings name it relative to themselves. */
function artifacts(target: Target): Artifact[] {
  const { root, version } = target;
  const manifest = {
    name: 'tersel',
    version,
    private: true,
    pi: { extensions: ['./tersel.mjs'], skills: ['./skills'], prompts: ['./prompts'] },
  };
  return [
    pluginFile(target, 'pi-extension.js', join(root, EXTENSION)),
    ...texts(join(root, PACKAGE)),
    jsonFile(join(root, PACKAGE, 'package.json'), manifest),
    { kind: 'item', path: join(root, 'settings.json'), keys: ['packages'], value: `./${PACKAGE}`, strict: true },
  ];
}

/** `pi config` turns the package's entry into an object with filters. */
function withoutFiltered(text: string): string {
  const entries = [nodeAt(text, ['packages'])?.value].flat();
  const own = entries.find((entry) => asFields(entry).source === `./${PACKAGE}`);
  return removeItem(text, ['packages'], own);
}

/** What the `pi` field of the npm package names. */
export function piNative({ root, asset }: Target): OwnFile[] {
  const prelude = `import { fileURLToPath } from 'node:url';
const HOOK_COMMAND = ['node', fileURLToPath(new URL('../hook-pi.js', import.meta.url))];\n`;
  return [
    ownFile(join(root, 'dist/pi/tersel.mjs'), prelude + asset('pi-extension.js')),
    ...texts(join(root, 'dist/pi')),
  ];
}

export const pi: Client = {
  id: 'pi',
  name: 'Pi',
  detect: { commands: ['pi'], folders: () => ['.pi'] },
  home: piHome,
  artifacts,
  traces: ({ root }) => [{ path: join(root, 'settings.json'), remove: withoutFiltered }],
  project: blockInFirst(...PROJECT_FILES),
  loads: {
    memory: ['$/AGENTS.md', '^/AGENTS.override.md|AGENTS.md|CLAUDE.md'],
    rules: ['$/APPEND_SYSTEM.md', './.pi/APPEND_SYSTEM.md'],
    skills: ['$/skills/', '$/tersel/skills/', './.pi/skills/', ...SHARED_SKILLS],
  },
  dialect,
  transcripts,
  tested: 'real client',
  versions: [{ package: '@earendil-works/pi-coding-agent', from: '1.10.0', to: '1.11.0' }],
  next: 'Restart Pi, or type /reload. /toggle switches tersel off and on.',
  silentWhen: 'when it is run with --no-extensions',
  probes: ({ root }) => pluginProbes(join(root, EXTENSION)),
  problems: ({ root }) => rivalPlugins(join(root, 'extensions'), 'tool_result'),
};
