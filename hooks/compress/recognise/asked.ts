import type { Command, Stage } from '../command/parse.ts';
import { SEARCHERS } from '../command/view.ts';
import { type Part, shareOf } from '../kind.ts';
import type { Origin } from '../types.ts';

const SELECTORS = new Set('jq yq awk gawk cut uniq where-object psql mysql sqlite3 duckdb bq'.split(' '));
const INVERTS = /^(?:-[a-zA-Z]{0,4}v[a-zA-Z]{0,4}|--invert-match)$/;
const LISTING_VERB = /^(?:ls|list(?:-\S+)?|history|snapshots|query|search|outdated)$/;
/** Flags for a dry run, a list, or the times of tests. */
const ASKING_FLAG = /^--?(?:dry|preview|what-?if|no-?op$|simulate|pretend|list|collect-only|co$|slow|report-time)/i;
const DRY_RUN_LINE = /\b(?:would (?!not)[a-z]|dry.?run)/i;
/** With `-n`, sed prints only what it is told to, and the others make a dry run. */
const ASKS_WITH_N = new Set(['sed', 'make', 'gmake', 'ninja', 'rsync']);
/** These show a log as it was written, or one stretch of it. */
const LOG_VIEWERS = new Set('cat zcat bat head tail tac nl tee less more type get-content gc select-object'.split(' '));
const INTERPRETERS = new Set(['python', 'node', 'perl', 'ruby']);
const URL_HOST = /\/\/(?:[^\s/@]*@)?([^\s/?"']+)/g;
const PRIVATE_HOST = /\.(?:localhost|local|internal|test|lan)$/i;

function asks({ program, args }: Stage): boolean {
  // `grep -v` takes noise out, and singles out nothing.
  if (SEARCHERS.has(program)) return !args.some((arg) => INVERTS.test(arg));
  if (SELECTORS.has(program)) return true;
  if (ASKS_WITH_N.has(program) && args.some((arg) => /^-[a-zA-Z]*n[a-zA-Z]*$/.test(arg))) return true;
  return args.slice(0, 3).some((arg) => LISTING_VERB.test(arg)) || args.some((arg) => ASKING_FLAG.test(arg));
}

function asksForLines({ pipelines, variables }: Command): boolean {
  return pipelines.flat().some(asks) || variables.has('DRY_RUN');
}

/** No list has every program that can pick lines, so one that is given a log and is no viewer counts as such. */
function picksFromLog({ program, args }: Stage, at: number): boolean {
  if (LOG_VIEWERS.has(program) || SEARCHERS.has(program)) return false;
  const runsOwnScript = INTERPRETERS.has(program) && args.some((arg) => /^-(?:[a-z]{0,3}[ce])?$/.test(arg));
  return at > 0 || runsOwnScript || args.some((arg) => /\.log\b/.test(arg));
}

/** A variable, an IP address, a port or a bare name may well stand for the server that the agent is working on. */
function namesPublicSite(input: string): boolean {
  const hosts = [...input.matchAll(URL_HOST)].map(([, host = '']) => host);
  const isPublic = (host: string): boolean => /\.[a-z]{2,}$/i.test(host) && !PRIVATE_HOST.test(host);
  return hosts.length > 0 && hosts.every(isPublic);
}

/** Whether the part is the answer to the call line by line, however much it looks like noise. */
export function isAskedFor({ kind, lines, spans }: Part, { command, tool, input }: Origin): boolean {
  if (tool === 'mcp' || asksForLines(command)) return true;
  if (kind === 'page') return !namesPublicSite(input);
  const holdsLog = spans?.some((span) => span.kind === 'log');
  if (holdsLog && command.pipelines.some((stages) => stages.some(picksFromLog))) return true;
  return shareOf(lines.slice(0, 100), (line) => DRY_RUN_LINE.test(line)) > 0.3;
}
