import { ruleFile } from '../artifacts.ts';
import type { Client } from '../types.ts';

export const copilot: Client = {
  id: 'copilot',
  name: 'GitHub Copilot in VS Code',
  detect: { commands: ['code', 'code-insiders'], extensions: ['github.copilot'] },
  artifacts: ruleFile('.github/instructions/tersel.instructions.md', { applyTo: '**' }),
};
