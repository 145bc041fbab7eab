import { ruleFile } from '../artifacts.ts';
import type { Client } from '../types.ts';

export const cursor: Client = {
  id: 'cursor',
  name: 'Cursor',
  detect: { commands: ['cursor', 'cursor-agent'], folders: () => ['.cursor'] },
  artifacts: ruleFile('.cursor/rules/tersel.mdc', { description: 'tersel rules', alwaysApply: true }),
};
