import { join } from 'node:path';
import type { Machine } from '../../hooks/state/machine.ts';
import { homeFolder } from '../artifacts.ts';

/** The variable moves the home, not the folder in it. */
export function geminiHome(machine: Machine): string {
  return join(homeFolder('GEMINI_CLI_HOME')(machine), '.gemini');
}
