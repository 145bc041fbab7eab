import { MIN_CHARS } from '../../hooks/compress/options.ts';
import { COMMANDS } from '../../rules/commands.ts';
import type { Engine, On, ResultBlock } from './module-api.ts';
import { hookCommand } from './module-command.ts';

/**
 * The hooks module. It runs inside the client, without Node, and reaches what hook scripts cannot: the text of a
 * failed command, and a slash command that answers cleanly. The work is done by the same program as for the scripts.
 * If it throws, the client keeps the original.
 */

async function ask($: Engine, payload: object): Promise<string | undefined> {
  const session = {
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    transcript_path: (await $.session.info()).transcriptPath,
  };
  const stdin = JSON.stringify({ ...session, ...payload });
  const { stdout } = await $.process.run(hookCommand($.plugin.root), { stdin, timeoutMs: 8000 });
  return stdout ? JSON.parse(stdout).text : undefined;
}

export function register(on: On): void {
  // A result does not say which command it came from.
  const commands = new Map<string, string>();

  on('tool.call', { tool: 'Bash' }, async (_$, event, next) => {
    commands.set(event.tool_use_id, event.command ?? '');
    return next(event);
  });

  on('session.append', { door: 'tool-result' }, async ($, event, next) => {
    const content: ResultBlock[] = [];
    for (const block of event.message.content) {
      const { tool_use_id = '', content: error } = block;
      const command = commands.get(tool_use_id);
      commands.delete(tool_use_id);
      const failed = command !== undefined && block.is_error && typeof error === 'string' && error.length >= MIN_CHARS;
      const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id, agent_id: event.agentId, error };
      const text = failed ? await ask($, { hook_event_name: 'tersel.failure', ...call }) : undefined;
      content.push(text ? { ...block, content: text } : block);
    }
    return next({ ...event, message: { ...event.message, content } });
  });

  const names = COMMANDS.flatMap(({ name }) => [name, `tersel:${name}`]);
  on('command.run', { command: names }, async ($, event, next) => {
    const text = await ask($, { hook_event_name: 'tersel.command', prompt: `/${event.command} ${event.args}` });
    // The client puts the plugin's name before the text.
    return text ? { text: text.replace(/^tersel (?:is )?/, ''), isTextDisplayOnly: true } : next(event);
  });
}
