import { ask, worthAsking } from '../plugin/ask.ts';
import type { PluginAnswer, PluginEvent } from '../plugin/protocol.ts';
import type { Hooks, Host } from './api.ts';

/** Runs inside OpenCode, and leaves the work to the hook program. A throw after a tool would lose its output. */

/** The system prompt of a side request, which the rules would only make dearer. */
const SIDE_REQUEST = /^You are a title generator/;

const TOAST_DELAY_MS = 300;

async function server({ client, directory: cwd }: Host): Promise<Hooks> {
  const rules = new Map<string, string>();
  const roots = new Map<string, string>();
  /** Sessions that have lost output since their last call. Pruning reports each part, and one notice is enough. */
  const forgotten = new Set<string>();
  let limits: object | undefined;

  /** A subagent has a session of its own, and follows the switch of the one at the top. */
  async function rootOf(id: string): Promise<string> {
    if (!roots.has(id)) {
      const parent = (await client.session.get({ path: { id } }).catch(() => undefined))?.data?.parentID;
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id) ?? id;
  }

  async function tell(session: string, event: PluginEvent): Promise<PluginAnswer> {
    const id = await rootOf(session);
    const agent = id === session ? undefined : session;
    const answer = await ask({ cwd, id, agent }, agent && event.event === 'prompt' ? { event: 'subagent' } : event);
    if (answer.rules !== undefined) rules.set(session, answer.rules);
    return answer;
  }

  let settling: Promise<unknown> = Promise.resolve();
  return {
    config: async (config) => {
      limits = config.tool_output;
    },
    event: async ({ event: { type, properties } }) => {
      const session = properties?.sessionID ?? properties?.part?.sessionID ?? '';
      const lost = type === 'message.removed' || properties?.part?.state?.time?.compacted;
      // OpenCode does not wait for an event's handler, so the next hook does.
      if (type === 'session.compacted') settling = tell(session, { event: 'compacted' }).catch(() => {});
      else if (lost && !forgotten.has(session)) {
        forgotten.add(session);
        settling = tell(session, { event: 'forgot' }).catch(() => {});
      }
    },
    'chat.message': async ({ sessionID }, { message, parts }) => {
      const last = parts.at(-1);
      if (!last) return;
      await settling;
      const typed = parts.filter(({ synthetic }) => !synthetic).map(({ text }) => text ?? '');
      const { reply, context } = await tell(sessionID, { event: 'prompt', text: typed.join('\n') });
      if (reply) {
        // Only a throw keeps a prompt from the model. OpenCode then shows an error, which this later toast replaces.
        const toast = { body: { message: reply, variant: 'info' } } as const;
        setTimeout(() => client.tui.showToast(toast).catch(() => {}), TOAST_DELAY_MS).unref();
        throw new Error(reply);
      }
      const part = {
        id: `${last.id}z`,
        sessionID,
        messageID: message.id,
        type: 'text',
        text: context,
        synthetic: true,
      };
      if (context) parts.push(part);
    },
    'experimental.chat.system.transform': async ({ sessionID = '' }, { system }) => {
      await settling;
      const [first = ''] = system;
      if (rules.get(sessionID) && !SIDE_REQUEST.test(first)) system[0] = `${first}\n\n${rules.get(sessionID)}`;
    },
    'tool.execute.after': async (input, result) => {
      try {
        const chars =
          result.content?.reduce((sum, { text = '' }) => sum + text.length, 0) ?? result.output?.length ?? 0;
        if (!worthAsking(input.tool, input.args, chars)) return;
        await settling;
        forgotten.delete(input.sessionID);
        const { text } = await tell(input.sessionID, { event: 'tool', call: { ...input, result, limits } });
        if (text !== undefined)
          Object.assign(result, result.content ? { content: [{ type: 'text', text }] } : { output: text });
      } catch {
        // The original goes through.
      }
    },
  };
}

export default { id: 'tersel', server };
