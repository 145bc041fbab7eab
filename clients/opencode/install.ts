import { join, relative } from 'node:path';
import { pluginFile } from '../shared/install/artifacts.ts';
import { pluginProbes, rivalPlugins } from '../shared/install/inspect.ts';
import { firstPresent } from '../shared/install/project-rules.ts';
import type { Artifact, Probe, Problem, Target } from '../types.ts';

/** What OpenCode and its forks take alike. */

const SERVER = 'plugins/tersel.js';
/** Outside the plugins folder, all of which the server loads. */
export const TERMINAL = './tersel-tui.mjs';

/** `homeRules` is the file in the user's home that also gives this client the rules, if there is one. */
export function pluginArtifacts(target: Target, homeRules?: string): Artifact[] {
  const { root } = target;
  const server = pluginFile(target, 'opencode-server.js', join(root, SERVER));
  if (homeRules) {
    const fromHome = JSON.stringify(relative(target.machine.home, homeRules));
    server.content = `const HOME_RULES = ${fromHome};\n${server.content}`;
  }
  const settings = firstPresent(root, ['tui.jsonc', 'tui.json']) ?? 'tui.json';
  return [
    server,
    pluginFile(target, 'opencode-terminal.js', join(root, TERMINAL)),
    { kind: 'item', path: join(root, settings), keys: ['plugin'], value: TERMINAL },
  ];
}

export const probes = ({ root }: Target): Probe[] => pluginProbes(join(root, SERVER));

export const problems = ({ root }: Target): Problem[] =>
  rivalPlugins(join(root, 'plugins'), 'execute.after', 'tersel.js');
