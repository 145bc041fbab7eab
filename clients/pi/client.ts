import { homeFolder, ruleBlock } from '../artifacts.ts';
import type { Client } from '../types.ts';

export const pi: Client = {
  id: 'pi',
  name: 'Pi',
  home: homeFolder('PI_CODING_AGENT_DIR', '.pi', 'agent'),
  detect: { commands: ['pi'], folders: () => ['.pi'] },
  // A new AGENTS.md would hide a CLAUDE.md beside it; this file hides nothing.
  artifacts: (target) => [ruleBlock(target, 'APPEND_SYSTEM.md')],
};
