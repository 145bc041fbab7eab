import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Machine } from '../../hooks/platform/machine.ts';
import { homeFolder, jsonFile, pluginFile } from '../shared/install/artifacts.ts';
import { pluginProbes } from '../shared/install/inspect.ts';
import { AGENTS, blockInFirst } from '../shared/install/project-rules.ts';
import type { Artifact, Client, Probe, Target } from '../types.ts';
import { confines, leftover, nextStep, optIn, problems, traces } from './config.ts';
import { dialect } from './dialect.ts';

const PLUGIN = 'extensions/tersel';
const ENTRY = 'index.js';

function openclawHome(machine: Machine): string {
  const { OPENCLAW_STATE_DIR, OPENCLAW_PROFILE: profile = 'default' } = machine.env;
  if (OPENCLAW_STATE_DIR) return homeFolder('OPENCLAW_STATE_DIR')(machine);
  const name = /^(?:default)?$/i.test(profile) ? '.openclaw' : `.openclaw-${profile}`;
  return join(homeFolder('OPENCLAW_HOME')(machine), name);
}

function artifacts(target: Target): Artifact[] {
  const { root, version } = target;
  const folder = join(root, PLUGIN);
  const npmManifest = { name: 'tersel', version, private: true, type: 'module' };
  const shortens = optIn.isInForce(target);
  const plugin = pluginFile(target, 'openclaw-plugin.js', join(folder, ENTRY));
  return [
    { ...plugin, content: `const SHORTENS_OUTPUT = ${shortens};\n${plugin.content}` },
    jsonFile(join(folder, 'package.json'), { ...npmManifest, openclaw: { extensions: [`./${ENTRY}`] } }),
    jsonFile(join(folder, 'openclaw.plugin.json'), {
      id: 'tersel',
      description: shortens ? 'Terse rules and shorter tool output' : 'Terse rules',
      configSchema: { type: 'object', additionalProperties: false },
      activation: { onStartup: true },
      ...(shortens && { contracts: { agentToolResultMiddleware: ['openclaw'] } }),
    }),
  ];
}

/** A plugin that fails to load stops OpenClaw, and no transcript of its is read that would show that. */
function probes({ root }: Target): Probe[] {
  const path = join(root, PLUGIN, ENTRY);
  const load = 'import(process.argv[1]).then((plugin) => console.log(typeof plugin.default?.register))';
  const argv = [process.execPath, '-e', load, pathToFileURL(path).href];
  return [{ argv, shown: `that loads ${path}`, input: {}, expect: 'function' }, ...pluginProbes(path)];
}

export const openclaw: Client = {
  id: 'openclaw',
  name: 'OpenClaw',
  detect: { commands: ['openclaw'] },
  home: openclawHome,
  artifacts,
  project: blockInFirst(AGENTS),
  options: { [optIn.option]: 'Shorten output in OpenClaw, which then drops all past 100,000 characters' },
  optIn,
  loads: {
    memory: [AGENTS, 'SOUL.md', 'IDENTITY.md', 'USER.md'].map((name) => `$/workspace/${name}`),
    skills: ['$/workspace/skills/', '$/skills/'],
  },
  dialect,
  tested: 'real client',
  versions: [{ package: 'openclaw', from: '2026.9.6', to: '2026.9.6' }],
  next: nextStep,
  traces,
  leftover,
  isConfined: confines,
  probes,
  problems,
};
