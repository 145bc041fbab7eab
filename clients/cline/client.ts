import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ruleFile } from '../artifacts.ts';
import type { Client } from '../types.ts';

export const cline: Client = {
  id: 'cline',
  name: 'Cline',
  detect: { commands: ['cline'], folders: () => ['.cline', 'Documents/Cline'], extensions: ['saoudrizwan.claude-dev'] },
  artifacts: (target) => {
    // In older projects `.clinerules` is a plain file, so the other rules folder is used.
    const taken = statSync(join(target.root, '.clinerules'), { throwIfNoEntry: false })?.isFile();
    return ruleFile(taken ? '.cline/rules/tersel.md' : '.clinerules/tersel.md')(target);
  },
};
