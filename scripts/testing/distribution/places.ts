import { join, resolve } from 'node:path';

const TOOLS = resolve('.cache/tools');

/** The conda-forge packages that the checks need, by the folder that they are installed in. */
export const TOOL_SETS = {
  shells: ['powershell', 'shellcheck', 'actionlint'],
  'node-18': ['nodejs=18'],
  'node-20': ['nodejs=20'],
  'node-24': ['nodejs=24'],
};

export type ToolSet = keyof typeof TOOL_SETS;

export const NODES = ['18', '20', '24'] as const;

export type NodeMajor = (typeof NODES)[number];

export const NPMS = ['10', '11', '12'] as const;

export type NpmMajor = (typeof NPMS)[number];

export function npmFolder(major: NpmMajor): string {
  return join(TOOLS, `npm-${major}`, 'node_modules/.bin');
}

export function toolFolder(set: ToolSet): string {
  return join(TOOLS, set);
}

export function shellTool(name: 'pwsh' | 'shellcheck' | 'actionlint'): string {
  return join(toolFolder('shells'), 'bin', name);
}

/** The Node that runs the tests stands for its own major version, with the npm that came with it. */
export function isRunning(set: string): boolean {
  return set === `node-${process.versions.node.split('.')[0]}`;
}

export function nodeFolder(major: NodeMajor): string {
  return isRunning(`node-${major}`) ? resolve(process.execPath, '..') : join(toolFolder(`node-${major}`), 'bin');
}
