import { homeFolder } from '../artifacts.ts';

export const piHome = homeFolder('PI_CODING_AGENT_DIR', '.pi', 'agent');
