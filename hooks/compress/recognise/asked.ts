import type { Command, Stage } from '../command/parse.ts';
import { SEARCHERS } from '../command/view.ts';
import type { Origin } from '../types.ts';
import { type Part, shareOf } from './kind.ts';

const SELECTORS = new Set('jq yq awk gawk cut uniq where-object psql mysql sqlite3 duckdb bq'.split(' '));
const INVERTS = /^(?:-[a-zA-Z]{0,4}v[a-zA-Z]{0,4}|--invert-match)$/;
const LISTING_VERB = /^(?:ls|list(?:-\S+)?|history|snapshots|query|search|outdated)$/;
/** Flags for a dry run, a list, or the times of tests. */
const ASKING_FLAG = /^--?(?:dry|preview|what-?if|no-?op$|simulate|pretend|list|collect-only|co$|slow|report-time)/i;
const DRY_RUN_LINE = /\b(?:would (?!not)[a-z]|dry.?run)/i;
const OWN_SERVER = /(?<![\w.-])(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)/;

function asks({ program, args }: Stage): boolean {
  // `grep -v` takes noise out, and singles out nothing.
  if (SEARCHERS.has(program)) return !args.some((arg) => INVERTS.test(arg));
  if (SELECTORS.has(program) || (program === 'sed' && args.includes('-n'))) return true;
  return args.slice(0, 3).some((arg) => LISTING_VERB.test(arg)) || args.some((arg) => ASKING_FLAG.test(arg));
}

function asksForLines({ pipelines, variables }: Command): boolean {
  return pipelines.flat().some(asks) || variables.has('DRY_RUN');
}

/** Whether the part is the answer to the call line by line, however much it looks like noise. */
export function isAskedFor({ kind, lines }: Part, { command, tool, input }: Origin): boolean {
  if (tool === 'mcp' || asksForLines(command)) return true;
  if (kind === 'page') return OWN_SERVER.test(input);
  return shareOf(lines.slice(0, 100), (line) => DRY_RUN_LINE.test(line)) > 0.3;
}
