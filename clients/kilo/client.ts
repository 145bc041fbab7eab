import { join, resolve } from 'node:path';
import { xdgFolder } from '../../hooks/platform/machine.ts';
import { holdsOnlyRules } from '../opencode/home-rules.ts';
import { pluginArtifacts, probes, problems } from '../opencode/install.ts';
import { makeTranscripts } from '../opencode/transcript.ts';
import { configFolder } from '../shared/install/artifacts.ts';
import { AGENTS, blockInFirst, isFile } from '../shared/install/project-rules.ts';
import { jsonTrace } from '../shared/install/traces.ts';
import type { Artifact, Client, Target } from '../types.ts';
import { dialect } from './dialect.ts';

/** Kilo reads `~/.claude/CLAUDE.md` only while it has no AGENTS.md, so then the rules go to its folder of rules. */
function homeRules({ root, machine: { home } }: Target): string {
  const agents = join(root, AGENTS);
  const isUsers = isFile(agents) && !holdsOnlyRules(agents);
  const wouldHide = !isUsers && isFile(join(home, '.claude', 'CLAUDE.md'));
  return wouldHide ? join(home, '.kilo', 'rules', 'tersel.md') : agents;
}

/** The file is for an editor extension that runs no plugin. Where the plugin runs, its copy takes the file's place. */
function artifacts(target: Target): Artifact[] {
  const path = homeRules(target);
  return [{ kind: 'block', path, content: target.rules }, ...pluginArtifacts(target, path)];
}

export const kilo: Client = {
  id: 'kilo',
  name: 'Kilo Code',
  detect: { commands: ['kilo', 'kilocode'], folders: () => ['.kilocode'], extensions: ['kilocode.kilo-code'] },
  home: configFolder('kilo'),
  artifacts,
  traces: ({ machine }) => [jsonTrace(join(xdgFolder(machine, 'state'), 'kilo/plugin-meta.json'))],
  project: blockInFirst(AGENTS),
  loads: { memory: ['$/AGENTS.md|~/.claude/CLAUDE.md', '+/AGENTS.md|CLAUDE.md|CONTEXT.md'], rules: ['~/.kilo/rules/'] },
  dialect,
  transcripts: makeTranscripts('kilo', (machine) =>
    resolve(xdgFolder(machine, 'data'), 'kilo', machine.env.KILO_DB || 'kilo.db'),
  ),
  tested: 'real client',
  versions: [{ package: '@kilocode/cli', from: '7.7.9', to: '7.7.9' }],
  next: 'Restart Kilo. In its CLI, /toggle switches tersel off and on.',
  silentWhen: 'when it is run with --pure, or only from an editor extension that loads no plugin',
  probes,
  problems,
};
