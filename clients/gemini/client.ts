import { join } from 'node:path';
import { homeFolder, jsonFile, ownFile } from '../artifacts.ts';
import type { Client } from '../types.ts';

export const gemini: Client = {
  id: 'gemini',
  name: 'Gemini CLI',
  home: (machine) => join(homeFolder('GEMINI_CLI_HOME')(machine), '.gemini'),
  detect: { commands: ['gemini'] },
  artifacts: ({ root, rules, version }) => [
    jsonFile(join(root, 'extensions/tersel/gemini-extension.json'), {
      name: 'tersel',
      version,
      contextFileName: 'GEMINI.md',
    }),
    ownFile(join(root, 'extensions/tersel/GEMINI.md'), rules),
  ],
};
