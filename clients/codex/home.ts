import { homeFolder } from '../artifacts.ts';

export const codexHome = homeFolder('CODEX_HOME', '.codex');
