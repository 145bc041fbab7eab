import { originalNamed } from '../../../hooks/compress/eligible.ts';
import { MIN_CHARS } from '../../../hooks/compress/options.ts';
import { toolMatcher } from '../../shared/tools.ts';
import { isHeardOf, TOOLS } from '../tools.ts';
import type { ClassicAnswer, Engine, On, ResultBlock, ToolHookInput } from './api.ts';
import { ask } from './ask.ts';

/**
 * Takes the place of the scripts that run after a tool, and also replaces the text of a failed command. Each hook that
 * matches and each call on `$` costs about a millisecond, so an ordinary result meets as few as possible.
 */

const HEARD_OF = new RegExp(toolMatcher(TOOLS, isHeardOf));

/** By call: a failure's text as the client has it, and what is to be stored in its place. */
const failures = new Map<string, { error: string; text: string }>();
let hasTakenOver: Promise<boolean> | undefined;

function isWanted({ tool_name: name, tool_input: input }: ToolHookInput): boolean {
  return name === 'Read' ? originalNamed(input?.file_path ?? '') !== undefined : HEARD_OF.test(name);
}

/**
 * The client still starts tersel's script, beside everyone else's. It sees this variable, and ends before Node starts.
 * If the program cannot be kept running, the results stay with the scripts.
 */
async function takeOverFromScripts($: Engine): Promise<boolean> {
  try {
    if (!(await ask($, 'tersel.turn', {}))) return false;
    await $.env.set('TERSEL_HANDLED', (await $.process.hookEnv()).CLAUDE_PID);
    return true;
  } catch {
    return false;
  }
}

async function handles($: Engine, event: ToolHookInput): Promise<boolean> {
  if (!isWanted(event)) return false;
  hasTakenOver ??= takeOverFromScripts($);
  return hasTakenOver;
}

function withContext(answer: ClassicAnswer, context: string | undefined): ClassicAnswer {
  return context ? { ...answer, additionalContext: [...(answer.additionalContext ?? []), context] } : answer;
}

function shortened(block: ResultBlock): ResultBlock {
  const { tool_use_id = '', content } = block;
  const failure = failures.get(tool_use_id);
  failures.delete(tool_use_id);
  if (!failure || typeof content !== 'string') return block;
  return { ...block, content: content.replace(failure.error, () => failure.text) };
}

export function registerResults(on: On): void {
  on('turn.start', {}, async ($, event, next) => {
    if (!event.agentId) await ask($, 'tersel.turn', {});
    return next(event);
  });

  on('classic.PostToolUse', {}, async ($, event, next) => {
    if (!(await handles($, event))) return next(event);
    // A small result is never replaced, so it need not wait for the other hooks.
    const isSmall = JSON.stringify(event.tool_response ?? '').length < MIN_CHARS;
    const early = isSmall ? ask($, 'tersel.result', event) : undefined;
    const others = await next(event);
    // Another hook may have taken a secret out, so its replacement stands.
    const isReplaced = (others.updatedToolOutput ?? others.updatedMCPToolOutput) !== undefined;
    const fields = isReplaced ? { ...event, tool_response: undefined } : event;
    const { output, context } = (await (early ?? ask($, 'tersel.result', fields))) ?? {};
    return output === undefined ? withContext(others, context) : { ...others, updatedToolOutput: output };
  });

  on('classic.PostToolUseFailure', {}, async ($, event, next) => {
    if (!(await handles($, event))) return next(event);
    const { text, context } = (await ask($, 'tersel.failure', event)) ?? {};
    if (text && event.error) failures.set(event.tool_use_id, { error: event.error, text });
    return withContext(await next(event), context);
  });

  on('session.append', { door: 'tool-result', message: { content: { is_error: true } } }, async (_$, event, next) =>
    next({ ...event, message: { ...event.message, content: event.message.content.map(shortened) } }),
  );
}
