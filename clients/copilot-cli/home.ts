import { homeFolder } from '../artifacts.ts';

export const copilotHome = homeFolder('COPILOT_HOME', '.copilot');
