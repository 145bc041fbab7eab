import type { Client, Policy } from './types.ts';

/** What each client gets, worked out from its capabilities and its table of tools. */

const TITLES = {
  switch: 'Switch',
  shell: 'Shell output',
  failed: 'Failed output',
  mcp: 'MCP output',
  history: 'History',
  badge: 'Badge',
};

type Feature = keyof typeof TITLES;

export const FEATURE_HEADER = ['Rules', ...Object.values(TITLES), 'Tested on'];

/** What a client gets besides the rules: `true`, or a few words on the condition. */
export function featuresOf({ dialect, transcripts }: Client): Partial<Record<Feature, true | string>> {
  if (!dialect) return {};
  const { capabilities, tools } = dialect;
  const replaced = capabilities.replacingIsOptIn ? 'opt-in' : true;
  const shrinksShell = Object.values(tools.builtIn).some(({ kind, keep }) => kind === 'shell' && !keep);
  const history = capabilities.carry === 'none' ? 'by hand' : true;
  return {
    switch: `${capabilities.commandPrefix}toggle`,
    ...(shrinksShell && { shell: replaced }),
    ...(shrinksShell && capabilities.replacesFailures && { failed: replaced }),
    mcp: replaced,
    ...(transcripts && { history }),
    ...(capabilities.badge !== 'none' && { badge: true }),
  };
}

/** Whether a plain install puts the rules in the user's own folders or in the current repository. */
export function scopeOf({ home, rulesInProject }: Client): 'user' | 'project' {
  return home && !rulesInProject ? 'user' : 'project';
}

export function testedOn({ tested }: Client): string {
  return tested ?? 'docs only';
}

/** A client's row under `FEATURE_HEADER`, for `tersel clients` and the manual. */
export function featureCells(client: Client): string[] {
  const features = featuresOf(client);
  const cells = (Object.keys(TITLES) as Feature[]).map((feature) => features[feature] ?? '-');
  return [scopeOf(client), ...cells.map((cell) => (cell === true ? 'yes' : cell)), testedOn(client)];
}

/** The client as an organisation's policy leaves it. */
export function underPolicy(client: Client, policy: Policy | undefined): Client {
  const { dialect } = client;
  if (!policy || !dialect) return client;
  const { leaves } = policy;
  return { ...client, dialect: leaves && { ...dialect, capabilities: { ...dialect.capabilities, ...leaves } } };
}

/** One sentence that names a policy and what it takes away. */
export function describePolicy({ name: client, dialect }: Client, { name, leaves }: Policy): string {
  const start = `In ${client}, your organisation's policy, ${name},`;
  if (!leaves) return `${start} switches tersel off: the model gets no rules, no shorter output and no carry.`;
  const losses = [
    leaves.carry &&
      `the automatic carry (${dialect?.capabilities.commandPrefix}carry hands over to a new conversation instead)`,
    leaves.replacesFailures === false && 'shorter output of failed commands',
    leaves.deferrableTools && 'deferred tools',
  ];
  return `${start} takes away ${losses.filter(Boolean).join(', and ')}.`;
}
