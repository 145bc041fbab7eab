import type { Client } from '../../../clients/types.ts';
import type { Entry } from '../record/record.ts';

/** Says in words what tersel has put in a file of the user's, or taken out of it. */

/** By the first key of the value. These names are the same in every client that has them. */
const PURPOSES = new Map([
  ['hooks', "tersel's hooks"],
  ['statusLine', "tersel's status line"],
  ['mcpServers', "tersel's MCP server"],
  ['mcp_servers', "tersel's MCP server"],
  ['plugin', "tersel's plugin"],
  ['packages', "tersel's package"],
]);

/** What the entries in one file are called, each with the client's reason for it, if it gives one. */
function namesIn(path: string, entries: Entry[], client?: Client): Map<string, string | undefined> {
  const names = new Map<string, string | undefined>();
  for (const entry of entries.filter((one) => one.path === path)) {
    if (entry.kind === 'block') names.set('the rules, in a marked block', undefined);
    if (!('value' in entry)) continue;
    const keys = entry.kind === 'toml' ? [...entry.table, entry.key] : entry.keys;
    const key = keys.join('.');
    names.set(PURPOSES.get(keys[0] ?? '') ?? `${key} = ${JSON.stringify(entry.value)}`, client?.reasons?.[key]);
  }
  return names;
}

export function describeEdits(path: string, before: Entry[], after: Entry[], client?: Client): string[] {
  const old = namesIn(path, before);
  const next = namesIn(path, after, client);
  const removed = [...old.keys()].filter((name) => !next.has(name));
  const added = [...next].filter(([name]) => !old.has(name));
  const edits = [
    ...removed.map((name) => `removes ${name}`),
    ...added.map(([name, reason]) => (reason ? `adds ${name}, ${reason}` : `adds ${name}`)),
  ];
  return edits.length > 0 ? edits : [...next.keys()].map((name) => `updates ${name}`);
}
