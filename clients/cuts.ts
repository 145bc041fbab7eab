import type { ToolResult } from '../hooks/compress/types.ts';
import type { ResultEnvelope } from '../hooks/conversation/events.ts';
import type { Machine } from '../hooks/platform/machine.ts';
import { clientCut } from './claude/limits.ts';
import { FAILURE_LIMIT } from './claude/results.ts';
import * as cline from './cline/limits.ts';
import { limitFor } from './codex/results.ts';
import { withGainRequired } from './gemini/tail-call.ts';
import * as openclaw from './openclaw/limits.ts';

type Cut = (machine: Machine, result: ToolResult) => ResultEnvelope;

/** A client that sends `shorten`'s text for an output of more than `most` characters. */
function cutAbove(most: number, shorten: (output: string) => string, result: ToolResult): ResultEnvelope {
  return { result: result.output.length > most ? { ...result, baseline: shorten(result.output) } : result };
}

const claude: Cut = (machine, result) => {
  if (!result.exitCode)
    return { result: { ...result, ...clientCut(machine, result, { path: '<file>', saved: false }) } };
  const failure = { ...result, isOnlyCopy: true, limit: FAILURE_LIMIT };
  return cutAbove(FAILURE_LIMIT, (output) => cline.asSent(output.slice(0, 30_000), 10_040), failure);
};

const keepsEnd: Cut = (_, result) => {
  const end = result.output
    .slice(-50 * 1024)
    .split('\n')
    .slice(-2001)
    .join('\n');
  return cutAbove(end.length, () => end, result);
};

function cutTo(limit: number, asSent: (output: string, limit: number) => string, result: ToolResult): ResultEnvelope {
  return cutAbove(limit, (output) => asSent(output, limit), { ...result, limit });
}

/** What each client makes of a command's output. Hooks learn that from the client, so only `reduce` needs these. */
export const OWN_CUTS: ReadonlyMap<string, Cut> = new Map([
  ['claude', claude],
  ['cline', (machine, result) => cutTo(cline.resultLimit(machine), cline.asSent, result)],
  [
    'codex',
    (_, result) =>
      cutAbove(40_000, (output) => cline.asSent(output, 40_000), { ...result, limit: limitFor(result.output) }),
  ],
  ['copilot-cli', (_, result) => cutAbove(20_480, (output) => output.slice(0, 900), { ...result, isPreviewed: true })],
  ['gemini', withGainRequired],
  ['kilo', keepsEnd],
  ['openclaw', (_, result) => cutTo(openclaw.resultLimit(200_000), openclaw.asSent, result)],
  ['opencode', keepsEnd],
  ['pi', keepsEnd],
]);
