import { COMMANDS } from '../../rules/commands.ts';
import { ask, hookCommand, worthAsking } from '../plugin/ask.ts';
import { badgeOf, NO_ANSWER, type PluginAnswer, type PluginEvent } from '../plugin/protocol.ts';
import type { Context, Pi, ToolResultEvent } from './api.ts';

/** Runs inside Pi, and leaves the work to the hook program. */

async function tell(context: Context, event: PluginEvent): Promise<PluginAnswer> {
  const { cwd, sessionManager: session, ui } = context;
  const answer = await ask({ cwd, id: session.getSessionId(), transcript: session.getSessionFile() }, event);
  if (event.event !== 'tool') ui.setStatus('tersel', badgeOf(answer));
  return answer;
}

function show({ hasUI, ui }: Context, reply: string | undefined): void {
  if (hasUI) ui.notify(reply ?? NO_ANSWER, reply ? 'info' : 'error');
  else console.error(reply ?? NO_ANSWER);
}

async function onResult(event: ToolResultEvent, context: Context): Promise<object | undefined> {
  const chars = event.content.reduce((sum, { text = '' }) => sum + text.length, 0);
  // For a call made inside a script, a replacement would become the value that the script receives.
  if (event.parentToolCallId || !worthAsking(event.toolName, event.input, chars)) return undefined;
  const { text } = await tell(context, { event: 'tool', call: event });
  return text === undefined ? undefined : { content: [{ type: 'text', text }] };
}

/** Installed both by tersel and by `pi install`, the copy that loads first serves, also after a reload. */
function isFirstCopy(): boolean {
  const registry = globalThis as Record<symbol, string>;
  const key = Symbol.for('tersel.extension');
  registry[key] ??= hookCommand().join();
  return registry[key] === hookCommand().join();
}

export default function tersel(pi: Pi): void {
  if (!isFirstCopy()) return;
  let rules = '';
  let notice: string | undefined;
  const messageOf = (content: string): object => ({ customType: 'tersel', content, display: false });

  pi.on('session_start', (_, context) => context.hasUI && tell(context, { event: 'status' }).then(() => undefined));
  pi.on('session_tree', async (_, context) => void (await tell(context, { event: 'compacted' })));
  pi.on('session_compact', async (_, context) => {
    notice = (await tell(context, { event: 'compacted' })).context;
  });
  // After a compaction the system prompt keeps the rules until the turn ends, even if tersel is off.
  pi.on('context', ({ messages }) =>
    notice ? { messages: [...messages, { role: 'custom', timestamp: 0, ...messageOf(notice) }] } : undefined,
  );
  pi.on('input', async ({ text, source }, context) => {
    const reply =
      source !== 'extension' && /tersel/i.test(text) && (await tell(context, { event: 'command', text })).reply;
    if (reply) show(context, reply);
    return { action: reply ? 'handled' : 'continue' };
  });
  pi.on('before_agent_start', async ({ systemPromptOptions }, context) => {
    const answer = await tell(context, { event: 'prompt', text: '' });
    [rules, notice] = [answer.rules ?? rules, undefined];
    if (rules) systemPromptOptions.sections.tersel = rules;
    return answer.context ? { message: messageOf(answer.context) } : undefined;
  });
  pi.on('tool_result', onResult);
  for (const { name, description } of COMMANDS) {
    const handler = async (args: string, context: Context): Promise<void> =>
      show(context, (await tell(context, { event: 'command', text: `/${name} ${args}` })).reply);
    pi.registerCommand(name, { description, handler });
  }
}
