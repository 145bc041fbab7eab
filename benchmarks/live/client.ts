import { parseRecord } from '../../hooks/platform/files.ts';
import { UsageError } from '../../installer/cli/errors.ts';
import type { Options } from './options.ts';
import { type Exited, execute, failureOf, type Launch } from './process.ts';
import { sum } from './statistics.ts';
import type { Ending, Run, Task, Usage } from './types.ts';
import { inWorkspace, type Workspace } from './workspace.ts';

export type RunResult =
  | ({ usage: Usage } & Pick<Run, 'ending' | 'turns' | 'reply' | 'replies' | 'carries'>)
  | { usage?: Usage; error: string };

interface Printed {
  subtype: string;
  is_error: boolean;
  num_turns: number;
  result?: string;
  total_cost_usd: number;
  modelUsage: Record<string, Record<string, number>>;
}

type Hide = (text: string) => string;

const STREAMS = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
const TOOLS = 'Bash,Read,Edit,Write,Grep,Glob';
const LIMITS: Record<string, Ending> = { error_max_turns: 'turn-limit', error_max_budget_usd: 'cost-limit' };

function parsePrinted(stdout: string): Printed | undefined {
  try {
    const printed = JSON.parse(stdout);
    return Number.isFinite(printed.total_cost_usd) && printed.modelUsage ? printed : undefined;
  } catch {
    return undefined;
  }
}

export function readOutcome(exited: Exited): RunResult {
  const printed = parsePrinted(exited.stdout);
  if (!printed) return { error: `the client reported no usage (${failureOf(exited)})` };
  // The top-level `usage` leaves out the request that reached the budget; `modelUsage` has them all.
  const total = (name: string): number =>
    Object.values(printed.modelUsage).reduce((sum, model) => sum + (model[name] ?? 0), 0);
  const usage = {
    costUsd: printed.total_cost_usd,
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    cacheReadTokens: total('cacheReadInputTokens'),
    cacheWriteTokens: total('cacheCreationInputTokens'),
    models: Object.keys(printed.modelUsage),
  };
  const ending = printed.is_error ? LIMITS[printed.subtype] : 'completed';
  if (!ending) return { usage, error: printed.result ?? printed.subtype };
  return { usage, ending, turns: printed.num_turns, reply: printed.result ?? '' };
}

/** Sends each prompt once the last has its result. The usage in a result is that of the whole conversation so far. */
async function converse(steps: Task[], argv: string[], launch: Launch, hide: Hide): Promise<RunResult> {
  const lines = steps.map(
    ({ prompt }) => `${JSON.stringify({ type: 'user', message: { role: 'user', content: prompt } })}\n`,
  );
  const results: Printed[] = [];
  let carries = 0;
  const exited = await execute([...argv, ...STREAMS], {
    ...launch,
    // tersel carries by itself only where a person is.
    env: { ...launch.env, CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' },
    input: lines.shift(),
    onLine(line, stdin) {
      const event = parseRecord<Printed & { type: string; text?: string }>(hide(line));
      if (event?.subtype === 'ui_log' && event.text?.startsWith('carried the history')) carries++;
      if (event?.type !== 'result') return;
      results.push(event);
      if (event.is_error || lines.length === 0) stdin.end();
      else stdin.write(lines.shift());
    },
  });
  const last = results.at(-1);
  // After a crash or a timeout, the last result lacks what was spent since.
  const hasEnded = last?.is_error || results.length === steps.length;
  const outcome = readOutcome({ ...exited, stdout: hasEnded ? JSON.stringify(last) : '', stderr: hide(exited.stderr) });
  if ('error' in outcome) return outcome;
  const turns = sum(results.map(({ num_turns }) => num_turns));
  return { ...outcome, turns, replies: results.map(({ result = '' }) => result), carries };
}

export async function ask(task: Task, workspace: Workspace, allowance: number, options: Options): Promise<RunResult> {
  const argv = [
    options.client,
    '--print',
    ...['--model', options.model, '--permission-mode', 'dontAsk'],
    ...['--max-turns', String(options.maxTurns), '--max-budget-usd', String(allowance)],
    ...(task.files ? ['--tools', TOOLS, '--allowedTools', TOOLS] : ['--tools', '']),
  ];
  const env = {
    ...workspace.env,
    ANTHROPIC_API_KEY: options.key,
    ...(options.baseUrl ? { ANTHROPIC_BASE_URL: options.baseUrl } : {}),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_TMPDIR: workspace.env.TMPDIR ?? '',
  };
  const launch = { cwd: workspace.cwd, env, timeoutMs: options.timeout * 1000 };
  // Results get published, and a model with a shell can print its environment. A short key is a gateway's
  // placeholder, and replacing it would damage replies.
  const hide: Hide = (text) => (options.key.length < 12 ? text : text.replaceAll(options.key, '[key]'));
  if (task.steps) return converse(task.steps, argv, launch, hide);
  const exited = await execute([...argv, '--output-format', 'json'], { ...launch, input: task.prompt });
  return readOutcome({ ...exited, stdout: hide(exited.stdout), stderr: hide(exited.stderr) });
}

export async function clientVersion(client: string): Promise<string> {
  const exited = await inWorkspace(({ cwd, env }) => execute([client, '--version'], { cwd, env, timeoutMs: 60_000 }));
  if (exited.status === 0 && exited.stdout.includes('Claude Code')) return exited.stdout.trim();
  throw new UsageError(`${client} did not answer as Claude Code (${failureOf(exited)}). Give its path with --client.`);
}
