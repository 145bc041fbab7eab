import { writeSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { statOf } from '../../hooks/platform/files.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { ask, commandsWithoutCarry, replyTo, textBlock, worthAsking } from '../shared/plugin/ask.ts';
import { NO_ANSWER, type PluginSession } from '../shared/plugin/protocol.ts';
import { kindOf } from '../shared/tools.ts';
import type { Api, FinishedCall, HookAnswer, SetupContext, Snapshot } from './api.ts';
import { sessionsFolder } from './home.ts';
import { isItem, queryOf, typedIn } from './messages.ts';
import { TOOLS } from './tools.ts';

/** Runs inside the Cline CLI, which loads a copy for each conversation, and leaves the work to the hook program. */

/** Cline gives a hook three seconds, and turns a plugin off after five failures in a row. */
const PATIENCE_MS = 2800;
/** Saving and counting a replacement must be done by then as well. */
const SAVING_MS = 200;

/** What a plugin prints through `console` is not shown. */
const STDERR = 2;

let session: PluginSession;
let compactedAt: number | undefined;

function inTime(work: Promise<HookAnswer>): Promise<HookAnswer | undefined> {
  return Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);
}

function sessionOf({ agentId, parentAgentId }: Snapshot): PluginSession {
  return parentAgentId ? { ...session, agent: agentId } : session;
}

function lastCompaction(): number | undefined {
  const folder = sessionsFolder({ env: process.env, home: homedir() });
  return statOf(join(folder, session.id, `${session.id}.compaction.json`))?.mtimeMs;
}

/** No hook tells of a compaction, but Cline writes a file at each. Returns whether there was one since the last look. */
async function reportCompaction(): Promise<boolean> {
  const before = compactedAt;
  compactedAt = lastCompaction();
  if (compactedAt === before) return false;
  await ask(session, { event: 'compacted' });
  return true;
}

async function beforeRun(snapshot: Snapshot): Promise<HookAnswer> {
  if (snapshot.parentAgentId)
    return { appendContext: (await ask(sessionOf(snapshot), { event: 'subagent' }))?.context };
  const text = typedIn(snapshot.messages.at(-1)?.content[0]?.text ?? '') ?? '';
  // Only without a terminal does a slash command come this far.
  const reply = text.startsWith('/') ? await replyTo(session, text) : undefined;
  if (reply !== undefined) {
    writeSync(STDERR, `${reply}\n`);
    return { stop: true };
  }
  await reportCompaction();
  return { appendContext: (await ask(session, { event: 'prompt', text }))?.context };
}

/** One item of a built-in tool's result, or all of another tool's. */
interface Part {
  input: unknown;
  output: unknown;
  chars: number;
  failed: boolean;
  withText(text: string): unknown;
}

function partOf(output: unknown, { input, result, toolCall }: FinishedCall): Part {
  if (isItem(output)) {
    const isEdit = kindOf(TOOLS, toolCall.toolName) === 'edit';
    return {
      input: isEdit ? input : { command: queryOf(output, input) },
      output,
      chars: output.result.length,
      failed: !output.success,
      withText: (text) => ({ ...output, result: text }),
    };
  }
  const fields = asFields(output);
  return {
    input,
    output,
    chars: asRows(fields.content).reduce((sum, { text }) => sum + asText(text).length, 0),
    failed: Boolean(result.isError || fields.isError),
    withText: (text) => ({ ...fields, content: [textBlock(text)] }),
  };
}

/** Each command of a call is shrunk by itself, since one may print source and the next a log. */
async function shrinkResult(asker: PluginSession, call: FinishedCall, deadline: number): Promise<HookAnswer> {
  const { result } = call;
  const { toolName, toolCallId } = call.toolCall;
  const parts = [result.output].flat().map((output) => partOf(output, call));
  const answers = await Promise.all(
    parts.map(({ input, output, chars, failed }, at) => {
      if (!worthAsking(kindOf(TOOLS, toolName), input, chars, failed)) return undefined;
      const asked = { toolName, callId: `${toolCallId}-${at}`, input, output, failed, deadline };
      return ask(asker, { event: 'tool', call: asked });
    }),
  );
  const outputs = parts.map(({ output, withText }, at) => {
    const text = answers[at]?.text;
    return text === undefined ? output : withText(text);
  });
  return {
    result: { ...result, output: Array.isArray(result.output) ? outputs : outputs[0] },
    appendContext: answers.flatMap((answer) => answer?.context ?? []).join('\n'),
  };
}

async function afterTool(call: FinishedCall): Promise<HookAnswer> {
  const deadline = Date.now() + PATIENCE_MS - SAVING_MS;
  // The summary may have taken away the news that tersel is off.
  const wasCompacted = !call.snapshot.parentAgentId && (await reportCompaction());
  const news = wasCompacted ? (await ask(session, { event: 'prompt', text: '' }))?.context : undefined;
  const { result, appendContext } = await shrinkResult(sessionOf(call.snapshot), call, deadline);
  return { result, appendContext: [news, appendContext].filter(Boolean).join('\n') };
}

export default {
  name: 'tersel',
  manifest: { capabilities: ['hooks', 'commands'] },
  setup(api: Api, context: SetupContext): void {
    session = { id: context.session?.sessionId ?? 'start', cwd: context.cwd ?? process.cwd() };
    compactedAt = lastCompaction();
    for (const { name, description } of commandsWithoutCarry()) {
      const handler = async (args: string): Promise<string> =>
        (await replyTo(session, `/${name} ${args}`)) ?? NO_ANSWER;
      api.registerCommand({ name, description, handler });
    }
  },
  hooks: {
    beforeRun: ({ snapshot }: { snapshot: Snapshot }) => inTime(beforeRun(snapshot)),
    afterTool: (call: FinishedCall) => inTime(afterTool(call)),
  },
};
