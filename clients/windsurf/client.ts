import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ALWAYS_ON, type ContextSources } from '../shared/context/sources.ts';
import { configFolder } from '../shared/install/artifacts.ts';
import { AGENTS, ownRules } from '../shared/install/project-rules.ts';
import type { Client } from '../types.ts';

const LOADS: ContextSources = {
  memory: [
    '~/.config/devin/AGENTS.md',
    '~/.codeium/windsurf/memories/global_rules.md',
    './AGENTS.md',
    './CLAUDE.md',
    './.windsurfrules',
  ],
  rules: ['./.windsurf/rules/', './.devin/rules/'],
  always: ALWAYS_ON,
  skills: ['./.devin/skills/'],
};

export const windsurf: Client = {
  id: 'windsurf',
  name: 'Windsurf',
  detect: {
    commands: ['windsurf', 'devin'],
    folders: (machine) => ['.codeium/windsurf', configFolder('devin', 'devin')(machine)],
  },
  // The older folder is read only while the newer one is missing.
  project: ownRules(
    (root) => `${existsSync(join(root, '.devin/rules')) ? '.devin' : '.windsurf'}/rules/tersel.md`,
    { trigger: 'always_on' },
    [AGENTS],
  ),
  loads: LOADS,
};
