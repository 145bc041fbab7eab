import { homeFolder } from '../artifacts.ts';

export const claudeHome = homeFolder('CLAUDE_CONFIG_DIR', '.claude');
