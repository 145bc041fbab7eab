import { hashText } from '../../compress/hash.ts';
import { CHARS_PER_TOKEN } from '../../compress/tokens.ts';
import type { ToolKind } from '../../compress/types.ts';

/** A finished tool call, in no client's dialect. */
export interface ToolEvent {
  kind: ToolKind;
  /** The shell command, or the path. */
  target: string;
  /** The output of a call that failed. */
  error?: string;
  outputChars: number;
  durationMs?: number;
  /** The subagent that made the call, if not the conversation's own `agent`. */
  agent?: string;
  /** What a finished subagent used, where the client says. */
  agentTokens?: number;
  contextTokens?: number;
  contextWindow?: number;
}

/** What is kept of a call: hashes and numbers, never its text. */
export interface Call {
  version: 1;
  kind: ToolKind;
  target: string;
  agent?: string;
  failed?: true;
  error?: string;
  costly?: true;
  context?: number;
  /** Running totals of tokens: the parent's output, the subagents' output, and what they were reported to use. */
  totals: [parent: number, agents: number, reported: number];
}

export interface Cause {
  /** The same for every call that has this cause. */
  id: string;
  line: string;
}

const COSTLY_CHARS = 2000;
const COSTLY_MS = 10_000;
/** Below this, the subagents' share is not worth a line. */
const AGENT_TOKENS = 50_000;
const LONE_EDITS = 4;
/** Not every client reports its reads. Where the context grew by more between two edits, there may have been one. */
const EDIT_TOKENS = 1500;

/** Leaves out what differs between two runs with the same outcome. Counts stay: fewer failures are progress. */
function errorSignature(error: string): string {
  return (error.length > 4000 ? error.slice(-2000).replace(/^.*/, '') : error)
    .replace(/^exit code:? \d+/i, '')
    .replace(
      /0x[\da-f]+|\b\d[\d.]{0,12} ?(?:[mµn]?s|sec|seconds)\b|\d\d[:_]\d\d[:_]\d\d[\d._]*|\bpid[ =:]*\d+|\/tmp\/\S+/gi,
      '',
    )
    .trim();
}

/** `salt` keeps a hash from being matched against another conversation's. */
export function callOf(event: ToolEvent, last: Call | undefined, salt: string): Call {
  const hash = (text: string): string => hashText(salt + text).slice(0, 7);
  const [parent, agents, reported] = last?.totals ?? [0, 0, 0];
  const tokens = Math.round(event.outputChars / CHARS_PER_TOKEN.output);
  const signature = event.error && errorSignature(event.error);
  return {
    version: 1,
    kind: event.kind,
    target: hash(event.target.trim()),
    agent: event.agent ? hash(event.agent) : undefined,
    failed: event.error !== undefined || undefined,
    error: signature ? hash(signature) : undefined,
    costly: event.outputChars >= COSTLY_CHARS || (event.durationMs ?? 0) >= COSTLY_MS || undefined,
    context: event.contextTokens,
    totals: [
      parent + (event.agent ? 0 : tokens),
      agents + (event.agent ? tokens : 0),
      reported + (event.agentTokens ?? 0),
    ],
  };
}

const edited = (call: Call): boolean => call.kind === 'edit' && !call.failed;

const since = (calls: Call[], isStart: (call: Call, at: number) => boolean): Call[] =>
  calls.slice(calls.findLastIndex(isStart) + 1);

/** Calls that fit at the rate of the last ten. A context that shrank was compacted, and its rate starts anew. */
function callsLeft(own: Call[], window = 0): number {
  const recent = own.slice(-11);
  const grew = ({ context }: Call, at: number): boolean =>
    context !== undefined && context <= (recent[at + 1]?.context ?? context);
  const steady = since(recent, (call, at) => !grew(call, at)).map(({ context }) => context);
  const first = steady[0] ?? 0;
  const now = steady.at(-1) ?? 0;
  if (window === 0 || steady.length < 5 || now <= first) return Number.POSITIVE_INFINITY;
  return Math.max(0, Math.floor(((window - now) * (steady.length - 1)) / (now - first)));
}

/** The calls of one request see the same context, so one that grew shows a new request. */
function areLoneEdits(calls: Call[]): boolean {
  const followsAtOnce = ({ context = 0 }: Call, at: number): boolean => {
    const growth = context - (calls[at]?.context ?? context);
    return growth > 0 && growth <= EDIT_TOKENS;
  };
  return calls.length === LONE_EDITS && calls.every(edited) && calls.slice(1).every(followsAtOnce);
}

/** The causes that hold at `call`, most urgent first. `earlier` are the calls before it, oldest first. */
export function causesAt(call: Call, earlier: Call[], window?: number): Cause[] {
  const all = [...earlier, call];
  const own = all.filter(({ agent }) => agent === call.agent);
  const isSame = (one: Call): boolean =>
    one.target === call.target && one.kind === call.kind && one.agent === call.agent;
  const errors = since(own, (one) => isSame(one) && !one.failed).filter(({ error }) => error && error === call.error);
  const runs = since(all, edited).filter((one) => isSame(one) && one.kind === 'shell' && one.costly);
  // Edits that were sent together are one change.
  const rewrites = new Set(own.filter((one) => isSame(one) && edited(one)).map((one) => one.context ?? one));
  const left = callsLeft(own, window);
  const agents = Math.max(call.totals[1], call.totals[2]);
  const causes: [holds: boolean, id: string, line: string][] = [
    [
      left < 20,
      'context',
      `about ${left} calls of context are left at this rate. Finish the current step, and read narrowly.`,
    ],
    [
      errors.length >= 3,
      `error-${call.error}`,
      'the same error for the third time. Find its cause before you try again.',
    ],
    [
      runs.length >= 4,
      `run-${call.target}`,
      'this command has run four times with no edit in between. Use the output that you have.',
    ],
    [
      edited(call) && rewrites.size >= 5,
      `file-${call.target}`,
      'this file has been rewritten five times. Plan what is left, and make it one change.',
    ],
    [
      areLoneEdits(own.slice(-LONE_EDITS)),
      'edits',
      'the last four edits took a request each. Send edits that you already know of in one request.',
    ],
    [
      !call.agent && agents >= AGENT_TOKENS && agents > Math.max(call.totals[0], call.context ?? 0),
      'agents',
      'subagents have used over half of the tokens. Do small tasks yourself, and give them narrow ones.',
    ],
  ];
  return causes
    .filter(([holds]) => holds)
    .map(([, id, line]) => ({ id: `${call.agent ?? 'main'}-${id}`, line: `tersel: ${line}` }));
}
