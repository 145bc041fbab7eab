import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { configFolder } from '../shared/install/artifacts.ts';
import { AGENTS, ownRules } from '../shared/install/project-rules.ts';
import type { Client } from '../types.ts';
import { LOADS } from './context.ts';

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
