import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { clientProgram } from '../../scripts/testing/rig/driver.ts';
import { claudeDriver } from '../../scripts/testing/rig/drivers/claude.ts';
import { codexTerminal } from '../../scripts/testing/rig/drivers/codex.ts';
import { allText, type Call, type ModelRequest } from '../../scripts/testing/rig/model.ts';
import type { Sandbox } from '../../scripts/testing/rig/sandbox.ts';
import type { TerminalDriver } from '../../scripts/testing/rig/terminal.ts';
import type { Block } from './bill.ts';
import { type Action, CHARS } from './mix.ts';
import { changeOf, NEW_FILE, prose } from './project.ts';

/** Yields the model's calls, and is given the request that follows each. */
export type Calls = Generator<Call, ModelRequest, ModelRequest>;

/** How the scripted model acts in one client, and how that client's requests are cached. */
export interface Player {
  id: 'claude' | 'codex';
  title: string;
  driver: TerminalDriver;
  /** A long command takes its time, because the number of requests depends on it. */
  waitsForCommands: boolean;
  /** The tool that starts a subagent, where the parent goes on meanwhile and gets the report in a notice. */
  backgroundTool?: string;
  configure(box: Sandbox): void;
  act(actions: Action[], request: ModelRequest, box: Sandbox): Calls;
  /** In the order of the cached prefix. `text` is what counts as the block's tokens. */
  blocksOf(body: unknown): (Omit<Block, 'tokens'> & { text: string })[];
}

function claudeCall(action: Action, { project }: Sandbox): Call {
  switch (action.kind) {
    case 'shell':
      return claudeDriver.shell(action.command);
    case 'read':
      return claudeDriver.read(join(project, action.file));
    case 'write':
      return { tool: 'Write', input: { file_path: join(project, action.file), content: NEW_FILE } };
    case 'edit': {
      const { before, after } = changeOf(action);
      return { tool: 'Edit', input: { file_path: join(project, action.file), old_string: before, new_string: after } };
    }
    case 'delegate': {
      const task = { description: 'Trace lists', prompt: prose(CHARS.task) };
      return { tool: 'Agent', input: { ...task, subagent_type: 'Explore' } };
    }
  }
}

interface Part {
  cache_control?: { ttl?: '5m' | '1h' };
  defer_loading?: boolean;
  text?: string;
}

interface MessagesBody {
  tools?: Part[];
  system?: string | Part[];
  messages: { role: string; content: string | Part[] }[];
}

/** The fields that are not text for the model. */
const ENVELOPE = /^(?:type|id|call_id|tool_use_id|signature|role)$/;

function textOf(part: object): string {
  return allText(JSON.parse(JSON.stringify(part, (key, value) => (ENVELOPE.test(key) ? undefined : value))));
}

function messagesBlocks(role: string, content: string | Part[] = []): ReturnType<Player['blocksOf']> {
  // The same text is sent as a string without a mark, and as a block with one.
  const parts: Part[] = typeof content === 'string' ? [{ text: content }] : content;
  return parts.map(({ cache_control, ...part }) => {
    const text = role === 'tools' ? JSON.stringify(part) : textOf(part);
    return { content: `${role}\n${text}`, text, mark: cache_control && (cache_control.ttl ?? '5m') };
  });
}

const claude: Player = {
  id: 'claude',
  title: 'Claude Code',
  driver: claudeDriver,
  waitsForCommands: false,
  backgroundTool: 'Agent',
  configure: (box) => box.write('.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash', 'Agent'] } })),
  *act(actions, _request, box) {
    const [first, ...alongside] = actions.map((action) => claudeCall(action, box));
    return yield { ...(first as Call), alongside, thinking: prose(CHARS.thought) };
  },
  blocksOf(body) {
    const { tools = [], system, messages } = body as MessagesBody;
    const listed = tools.filter((tool) => !tool.defer_loading);
    return [
      ...messagesBlocks('tools', listed),
      ...messagesBlocks('system', system),
      ...messages.flatMap(({ role, content }) => messagesBlocks(role, content)),
    ];
  },
};

/** In public transcripts, a third of the launches ask for a second, and the median poll for 30. */
const LAUNCH_MS = 1000;
const POLL_MS = 30_000;
const MOST_POLLS = 4;
/** The most that the definition of `write_stdin` offers. */
const LONG_WAIT_MS = 300_000;
/** Codex's own messages have neither word, so one that does is taken for an instruction to wait. */
const TOLD_TO_WAIT = /yield_time_ms|write_stdin/;

const SHOW = 'text(r.output + (r.session_id ? "\\nsession " + r.session_id : "\\nexit code " + r.exit_code));';

const run = (input: object): string => `r = await tools.exec_command(${JSON.stringify(input)});`;
const poll = (session: string, ms: number): string =>
  `await tools.write_stdin({ session_id: ${session}, yield_time_ms: ${ms} })`;
const prefixLines = (sign: string, text: string): string => text.replace(/^/gm, sign);
const patch = (body: string): string =>
  `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n${body}\n*** End Patch`)}));`;

function codexStatement(action: Action, waits: boolean): string {
  switch (action.kind) {
    case 'shell': {
      const cmd = action.command;
      if (!action.seconds) return `${run({ cmd })} ${SHOW}`;
      if (!waits) return `${run({ cmd, yield_time_ms: LAUNCH_MS })} ${SHOW}`;
      return `${run({ cmd })} while (r.session_id) { text(r.output); r = ${poll('r.session_id', LONG_WAIT_MS)}; } ${SHOW}`;
    }
    case 'read':
      return `${run({ cmd: `cat ${action.file}` })} ${SHOW}`;
    case 'write':
      return patch(`*** Add File: ${action.file}\n${prefixLines('+', NEW_FILE.trimEnd())}`);
    case 'edit': {
      const { before, after } = changeOf(action);
      return patch(`*** Update File: ${action.file}\n@@\n${prefixLines('-', before)}\n${prefixLines('+', after)}`);
    }
    case 'delegate':
      throw new Error('a script cannot start a subagent');
  }
}

/** The call that goes on with a script or a command that is still running. */
function followUp({ results }: ModelRequest, waits: boolean): Call | undefined {
  const last = results.at(-1)?.text ?? '';
  const cell = /^Script running with cell ID (\S+)/.exec(last)?.[1];
  if (cell) return { tool: 'wait', input: { cell_id: cell, yield_time_ms: waits ? LONG_WAIT_MS : POLL_MS } };
  const session = /\nsession (\d+)$/.exec(last)?.[1];
  if (!session) return undefined;
  // Without the pragma the script and its poll would both yield after 30 seconds, and chance would decide the count.
  const pragma = `// @exec: {"yield_time_ms": ${2 * POLL_MS}}`;
  return { tool: 'exec', input: `${pragma}\nconst r = ${poll(session, POLL_MS)}; ${SHOW}` };
}

interface ResponsesBody {
  tools?: object[];
  instructions?: string;
  input: { type?: string; tools?: object[] }[];
}

function isToldToWait({ body }: ModelRequest): boolean {
  const { instructions, input } = body as ResponsesBody;
  return TOLD_TO_WAIT.test(allText([instructions, input.filter(({ type }) => type === 'message')]));
}

const codex: Player = {
  id: 'codex',
  title: 'Codex',
  driver: codexTerminal,
  waitsForCommands: true,
  // What the installer writes may depend on the version of the client that it finds on the PATH.
  configure: (box) => symlinkSync(clientProgram('codex'), join(box.bin, 'codex')),
  *act(actions, request) {
    if (actions.some(({ kind }) => kind === 'delegate')) {
      const input = { task_name: 'trace', message: prose(CHARS.task), fork_turns: 'none' };
      yield { tool: 'collaboration.spawn_agent', input };
      return yield { tool: 'collaboration.wait_agent', input: { timeout_ms: LONG_WAIT_MS } };
    }
    const waits = isToldToWait(request);
    // The comment stands in for reasoning: it is paid for as output, and stays in the context.
    const lines = [`// ${prose(CHARS.thought)}`, 'let r;', ...actions.map((one) => codexStatement(one, waits))];
    let next = yield { tool: 'exec', input: lines.join('\n') };
    for (let polls = 0; polls <= MOST_POLLS; polls++) {
      const call = followUp(next, waits);
      if (!call) return next;
      next = yield call;
    }
    throw new Error('a command did not end');
  },
  blocksOf(body) {
    const { tools = [], instructions = '', input } = body as ResponsesBody;
    const items = input.map((item) => (item.tools ? JSON.stringify(item.tools) : textOf(item)));
    const texts = [...tools.map((tool) => JSON.stringify(tool)), instructions, ...items];
    // Codex sets no mark. OpenAI chooses one itself, which is taken to be at the end.
    return texts.map((text, at) => ({ content: text, text, mark: at === texts.length - 1 ? '5m' : undefined }));
  },
};

export const PLAYERS = [claude, codex];
