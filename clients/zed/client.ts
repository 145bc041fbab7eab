import { configFolder, ruleBlock } from '../shared/install/artifacts.ts';
import { AGENTS, blockInFirst } from '../shared/install/project-rules.ts';
import type { Client } from '../types.ts';

const OF_OTHER_EDITORS = ['.cursorrules', '.windsurfrules', '.clinerules', '.github/copilot-instructions.md'];
const PROJECT_FILES = ['.rules', ...OF_OTHER_EDITORS, 'AGENT.md', AGENTS, 'CLAUDE.md', 'GEMINI.md'];

export const zed: Client = {
  id: 'zed',
  name: 'Zed',
  detect: { commands: ['zed', 'zeditor'] },
  home: configFolder('zed', 'Zed'),
  artifacts: (target) => [ruleBlock(target, AGENTS)],
  project: blockInFirst(...PROJECT_FILES),
  loads: { memory: ['$/AGENTS.md', `./${PROJECT_FILES.join('|')}`] },
};
