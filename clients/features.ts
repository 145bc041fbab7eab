import type { Client, Feature } from './types.ts';

const TITLES: Record<Feature, string> = {
  switch: 'Switch',
  shell: 'Shell output',
  failed: 'Failed output',
  mcp: 'MCP output',
  history: 'History',
  badge: 'Badge',
};

export const FEATURE_HEADER = ['Rules', ...Object.values(TITLES), 'Tested on'];

/** Whether a plain install puts the rules in the user's own folders or in the current repository. */
export function scopeOf({ home, rulesInProject }: Client): 'user' | 'project' {
  return home && !rulesInProject ? 'user' : 'project';
}

export function testedOn({ tested }: Client): string {
  return tested ?? 'docs only';
}

/** A client's row under `FEATURE_HEADER`, for `--list` and the README. */
export function featureCells(client: Client): string[] {
  const gets = (Object.keys(TITLES) as Feature[]).map((feature) => client.gets?.[feature] ?? '-');
  return [scopeOf(client), ...gets.map((one) => (one === true ? 'yes' : one)), testedOn(client)];
}
