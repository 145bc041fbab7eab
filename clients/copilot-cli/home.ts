import { homeFolder } from '../shared/install/artifacts.ts';

export const copilotHome = homeFolder('COPILOT_HOME', '.copilot');
