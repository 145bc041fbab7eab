import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { xdgFolder } from '../../hooks/platform/machine.ts';
import { configFolder, ownFile } from '../shared/install/artifacts.ts';
import { blockInFirst } from '../shared/install/project-rules.ts';
import { jsonTrace } from '../shared/install/traces.ts';
import type { Artifact, Client, Target } from '../types.ts';
import { dialect, PROJECT_FILES } from './dialect.ts';
import { pluginArtifacts, probes, problems, TERMINAL } from './install.ts';
import { transcripts } from './transcript.ts';

/** Version 2 copies the plugins in `tui.json` to `cli.json`. tersel never adds that entry, but removes it. */
function copiedEntry({ root }: Target): Artifact[] {
  const path = join(root, 'cli.json');
  const isCopied = readText(path)?.includes(`"${TERMINAL}"`);
  return isCopied ? [{ kind: 'item', path, keys: ['plugins'], value: TERMINAL }] : [];
}

/**
 * Each major version ignores the other's terminal plugin, so one install serves both. The plugin gives the rules,
 * since a global AGENTS.md would hide the user's `~/.claude/CLAUDE.md`.
 */
function artifacts(target: Target): Artifact[] {
  const terminal = ownFile(join(target.root, 'plugins/tersel-terminal/tui.js'), target.asset('opencode-2-terminal.js'));
  return [...pluginArtifacts(target), terminal, ...copiedEntry(target)];
}

export const opencode: Client = {
  id: 'opencode',
  name: 'OpenCode',
  detect: { commands: ['opencode'] },
  home: configFolder('opencode'),
  artifacts,
  traces: ({ machine }) => [jsonTrace(join(xdgFolder(machine, 'state'), 'opencode/plugin-meta.json'))],
  project: blockInFirst(...PROJECT_FILES),
  loads: {
    memory: ['$/AGENTS.md|~/.claude/CLAUDE.md', '+/AGENTS.md|CLAUDE.md'],
    skills: ['$/skills/', './.opencode/skills/'],
  },
  dialect,
  transcripts,
  tested: 'real client',
  versions: [
    { package: 'opencode-ai', from: '1.19.5', to: '1.19.5' },
    { package: '@opencode/cli', from: '2.2.5', to: '2.2.5' },
  ],
  next: 'Restart OpenCode. /toggle switches tersel off and on.',
  silentWhen: 'when it is run with --pure',
  probes,
  problems,
};
