import { ruleFile } from '../artifacts.ts';
import type { Client } from '../types.ts';

export const kiro: Client = {
  id: 'kiro',
  name: 'Kiro',
  detect: { commands: ['kiro', 'kiro-cli'], folders: () => ['.kiro'] },
  artifacts: ruleFile('.kiro/steering/tersel.md', { inclusion: 'always' }),
};
