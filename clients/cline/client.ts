import { join } from 'node:path';
import { NO_PATHS } from '../shared/context/sources.ts';
import { ownFile, pluginFile } from '../shared/install/artifacts.ts';
import { pluginProbes, rivalPlugins } from '../shared/install/inspect.ts';
import { AGENTS, isFile, ownRules } from '../shared/install/project-rules.ts';
import { jsonTrace } from '../shared/install/traces.ts';
import type { Artifact, Client, Target } from '../types.ts';
import { dialect } from './dialect.ts';
import { clineHome, homeRuleFile, RULE_FILE } from './home.ts';
import { transcripts } from './transcript.ts';

const PLUGIN = 'plugins/tersel.js';

function artifacts(target: Target): Artifact[] {
  const { machine, root, rules } = target;
  return [ownFile(homeRuleFile(machine, root), rules), pluginFile(target, 'cline-plugin.js', join(root, PLUGIN))];
}

/** In older projects `.clinerules` is a plain file, so the other rules folder is used. */
function projectRuleFile(root: string): string {
  return `${isFile(join(root, '.clinerules')) ? '.cline/rules' : '.clinerules'}/${RULE_FILE}`;
}

export const cline: Client = {
  id: 'cline',
  name: 'Cline',
  detect: { commands: ['cline'], folders: () => ['Documents/Cline'], extensions: ['saoudrizwan.claude-dev'] },
  home: clineHome,
  artifacts,
  traces: ({ root }) => [
    jsonTrace(join(root, 'data/settings/global-settings.json'), ['disabledPlugins'], [join(root, PLUGIN)]),
  ],
  project: ownRules(projectRuleFile, {}, [AGENTS]),
  loads: {
    memory: ['~/.agents/AGENTS.md', './AGENTS.md', './.clinerules', './.cursorrules', './.windsurfrules'],
    rules: ['$/rules/', '~/Documents/Cline/Rules/', './.clinerules/', './.cline/rules/'],
    always: NO_PATHS,
  },
  dialect,
  transcripts,
  tested: 'real client',
  versions: [{ package: 'cline', from: '3.0.76', to: '3.0.76' }],
  next: 'Restart Cline. In the CLI, /toggle switches tersel off and on. The editor gets only the rules.',
  silentWhen: 'when the plugin is turned off in its settings, or it is run with another --config',
  probes: ({ root }) => pluginProbes(join(root, PLUGIN)),
  problems: ({ root }) => rivalPlugins(join(root, 'plugins'), 'afterTool', 'tersel.js'),
};
