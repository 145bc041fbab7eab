import { posixQuote } from '../../../clients/shared/install/quote.ts';
import type { JsonEntry } from '../../../clients/types.ts';
import { nodeAt, splice } from '../../../hooks/platform/jsonc/edit.ts';
import type { RecordedJson } from '../record/record.ts';

/** Both commands get the input. The shell does the work, so the user's runs as before even if tersel's cannot. */
export function chainedLine(theirs: string, ours: unknown): string {
  const feed = `printf '%s\\n' "$input" |`;
  return `input=$(cat); shown=$(${feed} eval ${posixQuote(theirs)}); [ -z "$shown" ] || printf '%s\\n' "$shown"; ${feed} ${ours} || true`;
}

/** `undefined` when there is no command to follow, or it runs tersel's already. */
export function addChained(text: string, { kind, path, keys, value }: JsonEntry): [string, RecordedJson] | undefined {
  const node = nodeAt(text, keys);
  if (typeof node?.value !== 'string' || node.value.includes(String(value))) return undefined;
  const follows = text.slice(node.start, node.end);
  const entry = { kind, path, keys, value, existed: keys.length, follows };
  return [splice(text, node.start, node.end, JSON.stringify(chainedLine(node.value, value))), entry];
}

/** The two commands of a line that `chainedLine` made. */
export function readChained(line: unknown): { theirs: string; ours: string } | undefined {
  const [, quoted = '', ours = ''] =
    /\| eval ([\s\S]*)\); \[ -z [\s\S]*"\$input" \| (.*) \|\| true$/.exec(String(line)) ?? [];
  const theirs = quoted.replace(/^'|'$/g, '').replaceAll("'\\''", "'");
  return chainedLine(theirs, ours) === line ? { theirs, ours } : undefined;
}

export function removeChained(text: string, keys: readonly string[], follows: string): string {
  const node = nodeAt(text, keys);
  return node ? splice(text, node.start, node.end, follows) : text;
}
