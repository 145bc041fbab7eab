import { readText } from '../../hooks/state/encoding.ts';
import { SAMPLE_PROMPT, switchProbe } from '../inspect.ts';
import type { Probe } from '../types.ts';

/** Runs the command that an installed plugin names. */
export function pluginProbes(path: string): Probe[] {
  const command = /^(?:const )?HOOK_COMMAND = (\[.*\]);?\r?$/m.exec(readText(path) ?? '')?.[1];
  return command ? [switchProbe(JSON.parse(command), { id: 'doctor', event: 'command', text: SAMPLE_PROMPT })] : [];
}
