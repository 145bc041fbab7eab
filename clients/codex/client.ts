import { join } from 'node:path';
import { readText } from '../../hooks/state/encoding.ts';
import { homeFolder, ruleBlock } from '../artifacts.ts';
import type { Client } from '../types.ts';

const OVERRIDE = 'AGENTS.override.md';

export const codex: Client = {
  id: 'codex',
  name: 'Codex CLI',
  home: homeFolder('CODEX_HOME', '.codex'),
  detect: { commands: ['codex'], extensions: ['openai.chatgpt'] },
  // An override file with any text in it replaces the AGENTS.md beside it.
  artifacts: (target) => [ruleBlock(target, readText(join(target.root, OVERRIDE))?.trim() ? OVERRIDE : 'AGENTS.md')],
};
