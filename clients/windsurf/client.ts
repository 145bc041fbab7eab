import { join } from 'node:path';
import { xdgFolder } from '../../hooks/state/machine.ts';
import { ruleFile } from '../artifacts.ts';
import type { Client } from '../types.ts';

export const windsurf: Client = {
  id: 'windsurf',
  name: 'Windsurf',
  detect: {
    commands: ['windsurf', 'devin'],
    folders: (machine) => ['.codeium/windsurf', join(machine.env.APPDATA ?? xdgFolder(machine, 'config'), 'devin')],
  },
  artifacts: ruleFile('.windsurf/rules/tersel.md', { trigger: 'always_on' }),
};
