import { EventEmitter, on } from 'node:events';
import { setImmediate as nextTick } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { NOTHING_TO_UNDO, UNDONE } from '../../../rules/commands.ts';
import { OFF_NOTICE, RULES } from '../../../rules/text.ts';
import { BURIED_ERROR, noisyLog, savedPath } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { dialect as clineDialect } from '../../cline/dialect.ts';
import cline from '../../cline/plugin.ts';
import { dialect as opencodeDialect } from '../../opencode/dialect.ts';
import opencode from '../../opencode/server.ts';
import { dialect as piDialect } from '../../pi/dialect.ts';
import piExtension from '../../pi/extension.ts';
import { answer } from '../runtime/run-hook.ts';
import { askResident, runOnce } from './processes.ts';
import { NO_ANSWER, NOT_STORED } from './protocol.ts';

/** Each plugin runs in a fake host. The real program answers it, except for the decision to carry and the carry's text. */

vi.mock('./processes.ts');

vi.stubGlobal('HOOK_COMMAND', ['node', 'hook.js']);

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const LOG = noisyLog(30_000);
const CARRY = 'The text of the carry.';
const CARRIED = 'tersel carried the conversation.';
const TOKENS = 150_000;
const WINDOW = 200_000;
const USAGE = { input: 1000, cache: { read: TOKENS - 1000, write: 0 } };

const blocks = (text) => [{ type: 'text', text }];

function pass(seconds = 1) {
  vi.setSystemTime(Date.now() + seconds * 1000);
  return Date.now();
}

function startProgram(dialect) {
  const box = makeSandbox();
  vi.useFakeTimers({ toFake: ['Date'] });
  vi.stubEnv('HOME', box.home);
  for (const name of ['CLINE_DIR', 'CLINE_DATA_DIR', 'CLINE_SESSION_DATA_DIR', 'PI_CACHE_RETENTION'])
    vi.stubEnv(name, undefined);
  const events = [];
  const answers = {
    idle: () => ({}),
    carry: () => ({ map: CARRY, reply: CARRIED }),
    undo: () => ({ records: [{ role: 'user', text: 'Add a parser.' }] }),
  };
  async function run(_, input) {
    const payload = { ...JSON.parse(input), cwd: box.project };
    events.push(payload);
    return JSON.stringify(answers[payload.event]?.(payload) ?? (await answer(dialect, payload, box.machine)));
  }
  vi.mocked(askResident).mockImplementation(run);
  vi.mocked(runOnce).mockImplementation(run);
  return { box, answers, heard: (name) => events.filter(({ event }) => event === name) };
}

/** `turn` sends a prompt and returns its last request as text. With `usesTool` the turn has two requests. */
async function startPi(cwd, model) {
  const handlers = {};
  const commands = {};
  const entries = [];
  const host = { shown: [], refuses: false };
  let branch = [];
  function append(entry) {
    entries.push({ id: `e${entries.length}`, timestamp: new Date(pass()).toISOString(), ...entry });
    branch.push(entries.at(-1));
  }
  const project = () =>
    branch
      .filter(({ type }) => type.endsWith('message'))
      .map((sourceEntry) => {
        const edit = branch.findLast(({ targetId }) => targetId === sourceEntry.id)?.replacement;
        const { customType, content, message = { role: 'custom', customType, content } } = sourceEntry;
        return { sourceEntry, messages: edit === null ? [] : [{ ...message, ...edit }] };
      });
  const context = {
    cwd,
    hasUI: true,
    mode: 'tui',
    model: { contextWindow: WINDOW },
    isIdle: () => true,
    waitForIdle: async () => {},
    getContextUsage: () => undefined,
    ui: { setStatus() {}, notify: (line) => host.shown.push(line) },
    sessionManager: {
      getSessionId: () => 's',
      getSessionFile: () => undefined,
      getBranch: (leaf) => (leaf ? entries : branch),
      getEntries: () => entries,
      buildSessionProjection: () => ({ entries: project() }),
    },
  };
  const emit = (name, event = {}) => handlers[name](event, context);
  await piExtension({
    on: (name, handler) => Object.assign(handlers, { [name]: handler }),
    registerCommand: (name, { handler }) => Object.assign(commands, { [name]: handler }),
    registerTool() {},
    appendEntry: (customType) => append({ type: 'custom', customType }),
    sendMessage: (message) => host.refuses || append({ type: 'custom_message', ...message }),
  });
  async function request(toolResults) {
    const { messages } = await emit('context', { messages: project().flatMap((entry) => entry.messages) });
    append({ type: 'message', message: { role: 'assistant', content: 'done', model, usage: { input: TOKENS } } });
    const ended = await emit('turn_end', { entries: [], toolResults, context: { contextEntries: project() } });
    for (const draft of ended?.entries ?? []) append(draft);
    return messages;
  }
  return Object.assign(host, {
    command: (name, args = '') => commands[name](args, context),
    async turn(text, usesTool) {
      await emit('input', { text, source: 'interactive' });
      const systemPromptOptions = { sections: {} };
      const added = await emit('before_agent_start', { systemPromptOptions });
      append({ type: 'message', message: { role: 'user', content: text } });
      if (added) append({ type: 'custom_message', ...added.message });
      if (usesTool) await request([{ content: blocks('ok') }]);
      const messages = await request([]);
      await emit('agent_settled');
      return [systemPromptOptions.sections.tersel, ...messages.map(({ content }) => content)].join('\n');
    },
    async runShell(output) {
      const call = { toolName: 'bash', input: { command: './job' }, structuredContent: { exit_code: 0 } };
      return (await emit('tool_result', { ...call, content: blocks(output) }))?.content[0].text ?? output;
    },
    rewindTo(text) {
      const prompt = branch.findIndex(({ message }) => message?.content === text);
      branch = branch.slice(0, prompt);
      return emit('session_tree', { oldLeafId: entries.at(-1).id });
    },
  });
}

async function startOpenCode1(directory, modelID) {
  const messages = [];
  const host = { shown: [], refuses: false };
  const sessionID = 's';
  const providers = [{ id: 'p', models: { [modelID]: { limit: { context: WINDOW } } } }];
  async function patch({ body }) {
    if (host.refuses) return { error: 'refused' };
    messages.find(({ info }) => info.id === body.messageID).parts.push(body);
    return {};
  }
  const hooks = await opencode.server({
    directory,
    client: {
      tui: { showToast: async ({ body }) => body.duration && host.shown.push(body.message) },
      config: { providers: async () => ({ data: { providers } }) },
      session: { get: async () => ({ data: {} }), messages: async () => ({ data: structuredClone(messages) }) },
      _client: { patch },
    },
  });
  function message(role, text, fields) {
    const id = `m${pass()}`;
    const info = { id, sessionID, role, time: { created: Date.now() }, ...fields };
    return { info, parts: [{ id: `${id}p`, sessionID, messageID: id, type: 'text', text }] };
  }
  async function prompt(text) {
    const { info, parts } = message('user', text);
    await hooks['chat.message']({ sessionID }, { message: info, parts });
    messages.push({ info, parts });
  }
  async function request() {
    const sent = { system: ['You are OpenCode.'], messages: structuredClone(messages) };
    await hooks['experimental.chat.messages.transform']({}, sent);
    await hooks['experimental.chat.system.transform']({ sessionID }, sent);
    messages.push(message('assistant', 'done', { providerID: 'p', modelID, tokens: USAGE }));
    return [...sent.system, ...sent.messages.flatMap(({ parts }) => parts.map(({ text }) => text))].join('\n');
  }
  async function emit(type, properties) {
    await hooks.event({ event: { type, properties: { sessionID, ...properties } } });
    // This hook waits for the work that events have started.
    await hooks['experimental.chat.system.transform']({ sessionID }, { system: [] });
  }
  return Object.assign(host, {
    command: (name, args = '') => prompt(`/${name} ${args}`).catch((error) => host.shown.push(error.message)),
    async turn(text, usesTool) {
      await prompt(text);
      if (usesTool) await request();
      const sent = await request();
      await emit('session.idle');
      return sent;
    },
    async runShell(output) {
      const result = { output, metadata: { exit: 0 } };
      await hooks['tool.execute.after']({ tool: 'bash', sessionID, args: { command: './job' } }, result);
      return result.output;
    },
    async rewindTo(text) {
      const at = messages.findIndex(({ parts }) => parts[0].text === text);
      await emit('session.updated', { info: { revert: { messageID: messages[at].info.id } } });
      messages.length = at;
    },
  });
}

async function startOpenCode2(directory, modelID) {
  const hooks = {};
  const commands = {};
  const bus = new EventEmitter();
  const host = { shown: [], refuses: false };
  const sessionID = 's';
  const model = { id: modelID, providerID: 'p' };
  const all = [];
  let revert: object | undefined;
  let terminal: { watch(input: object): Promise<object> };
  function append(type, text, fields) {
    all.push({ id: `m${pass()}`, type, time: { created: Date.now() }, content: blocks(text), ...fields });
  }
  function context() {
    const start = all.findLastIndex(({ type }) => type === 'compaction');
    return structuredClone(all.slice(Math.max(0, start)));
  }
  async function emit(type) {
    bus.emit('event', { type, data: { sessionID } });
    await nextTick();
    // This hook waits for the work that events have started.
    await hooks.generate({ sessionID, model, system: [], messages: [] });
  }
  let isCompactionWaiting = false;
  async function runCompaction() {
    if (!isCompactionWaiting) return;
    isCompactionWaiting = false;
    if (host.refuses) return emit('session.compaction.failed');
    const compaction = { sessionID, model, system: [], messages: [] };
    await hooks.compaction(compaction);
    const { summary, metadata } = compaction.result;
    append('compaction', summary, { metadata });
    host.shown.push(summary);
    await emit('session.compaction.ended');
  }
  const hook = async (name, handler) => Object.assign(hooks, { [name]: handler });
  const stop = await opencode.setup({
    location: { directory },
    session: {
      hook,
      get: async () => ({ revert }),
      context: async () => context(),
      compact: async () => {
        isCompactionWaiting = true;
      },
      wait: runCompaction,
    },
    tool: { hook, transform: async () => {} },
    command: { transform: async (change) => change({ add: (one) => Object.assign(commands, { [one.name]: one }) }) },
    event: {
      async *subscribe(options) {
        for await (const [event] of on(bus, 'event', options)) yield event;
      },
    },
    model: { list: async () => ({ data: [{ ...model, limit: { context: WINDOW } }] }) },
    rpc: {
      async register(_, methods) {
        terminal = methods;
        return { events: { emit: async (_, { message }) => host.shown.push(message) } };
      },
    },
  });
  onTestFinished(stop);
  await terminal.watch({ sessionID });
  async function request() {
    await runCompaction();
    const sent = { sessionID, model, system: [], messages: context() };
    await hooks.context(sent);
    append('assistant', 'done', { model, tokens: USAGE });
    return [...sent.system, ...sent.messages.flatMap(({ content }) => content)].map(({ text }) => text).join('\n');
  }
  async function runShell(output) {
    const result = { content: blocks(output), metadata: { exit: 0 } };
    const call = { tool: 'shell', id: 'c', sessionID, input: { command: './job' }, result };
    await hooks['execute.after'](call);
    return call.result.content[0].text;
  }
  return Object.assign(host, {
    runShell,
    command: (name, text = '') => commands[name].execute({ sessionID, prompt: { text } }),
    async turn(text, usesTool) {
      const event = { sessionID, prompt: { text } };
      await hooks.prompt(event);
      await runCompaction();
      append('user', text, { metadata: event.metadata });
      await emit('session.execution.started');
      if (usesTool) await request().then(() => runShell('ok'));
      const sent = await request();
      await emit('session.execution.succeeded');
      await runCompaction();
      return sent;
    },
    async rewindTo(text) {
      const at = all.findIndex(({ content }) => content[0].text === text);
      revert = { messageID: all[at].id };
      await emit('session.revert.staged');
      revert = undefined;
      all.length = at;
    },
  });
}

function startCline(cwd) {
  const commands = {};
  const shown = [];
  const registerCommand = ({ name, handler }) => Object.assign(commands, { [name]: handler });
  cline.setup({ registerCommand }, { session: { sessionId: 's' }, cwd });
  return {
    shown,
    command: async (name, args = '') => shown.push(await commands[name](args)),
    async turn(text) {
      const messages = [{ content: blocks(`<user_input>${text}</user_input>`) }];
      return (await cline.hooks.beforeRun({ snapshot: { agentId: 'a', messages } })).appendContext ?? '';
    },
    async runShell(output) {
      const { result } = await cline.hooks.afterTool({
        snapshot: { agentId: 'a' },
        toolCall: { toolName: 'run_commands', toolCallId: 'c' },
        input: { commands: ['./job'] },
        result: { output: [{ query: './job', result: output, success: true }] },
      });
      return result.output[0].result;
    },
  };
}

const PI = { name: 'Pi', dialect: piDialect, startHost: startPi };
const OPENCODE_1 = { name: 'OpenCode 1', dialect: opencodeDialect, startHost: startOpenCode1 };
const OPENCODE_2 = { name: 'OpenCode 2', dialect: opencodeDialect, startHost: startOpenCode2 };
const CLINE = { name: 'Cline', dialect: clineDialect, startHost: startCline };

async function start({ dialect, startHost }, model = 'claude-sonnet-5') {
  const program = startProgram(dialect);
  return { ...program, host: await startHost(program.box.project, model) };
}

/** Asks for a carry at the first chance that fits, and at no later one. */
function carryOnce(answers, fits = () => true) {
  answers.idle = (payload) => {
    if (!fits(payload)) return {};
    answers.idle = () => ({});
    return { carry: true };
  };
}

describe.each([PI, OPENCODE_1, OPENCODE_2, CLINE])('$name', (client) => {
  test('gives the rules, and tells the model when a command turns tersel off', async () => {
    const { host } = await start(client);
    // Cline has the rules in a file, so its plugin only reminds the model of them.
    expect(await host.turn('Add a parser.')).toContain(client === CLINE ? 'terse chat replies' : RULES);
    await host.command('toggle', 'off');
    expect(host.shown).toEqual([expect.stringContaining('off')]);
    expect(await host.turn('Test the parser.')).toContain(OFF_NOTICE);
  });

  test('replaces a long result, and leaves a short one', async () => {
    const { host, box } = await start(client);
    const text = await host.runShell(LOG);
    expect(text).toContain(BURIED_ERROR);
    expect(box.read(savedPath(text))).toBe(LOG);
    expect(await host.runShell('ok')).toBe('ok');
  });

  test('leaves a result whole if the program fails', async () => {
    const { host, answers } = await start(client);
    answers.tool = () => JSON.parse('broken');
    expect(await host.runShell(LOG)).toBe(LOG);
  });
});

describe.each([PI, OPENCODE_1, OPENCODE_2])('the carrier of $name', (client) => {
  test('reports each request once, and carries nothing unasked', async () => {
    const { host, heard } = await start(client);
    await host.turn('Add a parser.');
    expect(await host.turn('Test the parser.')).toContain('Add a parser.');
    const report = { tokens: TOKENS, window: WINDOW, model: 'claude-sonnet-5', isCold: false, midTurn: false };
    expect(heard('idle')).toMatchObject([report, report]);
    expect(heard('carry')).toEqual([]);
  });

  test.each([
    ['claude-sonnet-5', 6, true],
    ['gpt-6.2-sol', 6, false],
    ['gpt-6.2-sol', 31, true],
  ])('with %s and a pause of %i minutes, a cold cache is %s', async (model, minutes, isCold) => {
    const { host, heard } = await start(client, model);
    await host.turn('Add a parser.');
    pass(minutes * 60);
    await host.turn('Test the parser.');
    expect(heard('idle').some((report) => report.isCold)).toBe(isCold);
  });

  test('makes a carry that is due, and confirms it', async () => {
    const { host, answers, heard } = await start(client);
    carryOnce(answers);
    await host.turn('Add a parser.');
    expect(heard('carry')).toMatchObject([{ automatic: true, tokens: TOKENS, window: WINDOW }]);
    expect(heard('carried')).toHaveLength(1);
    expect(host.shown).toEqual([CARRIED]);
    for (const prompt of ['Test the parser.', 'Rename it.']) {
      const sent = await host.turn(prompt);
      expect(sent).toContain(CARRY);
      expect(sent).toContain(prompt);
      expect(sent).not.toContain('Add a parser.');
    }
  });

  test('carries between two requests of a turn', async () => {
    const { host, answers, heard, box } = await start(client);
    box.write('.config/tersel/config.json', '{ "carry": "always" }');
    carryOnce(answers, ({ midTurn }) => midTurn);
    const sent = await host.turn('Add a parser.', true);
    expect(sent).toContain(CARRY);
    expect(sent).not.toContain('Add a parser.');
    expect(heard('carried')).toHaveLength(1);
  });

  test('keeps the history if the program declines, and says so only when the user asked', async () => {
    const { host, answers, heard } = await start(client);
    carryOnce(answers);
    answers.carry = () => ({});
    await host.turn('Add a parser.');
    expect(heard('carry')).toHaveLength(1);
    expect(host.shown).toEqual([]);
    await host.command('carry');
    answers.carry = () => ({ reply: 'Too short.' });
    await host.command('carry');
    expect(host.shown).toEqual([NO_ANSWER, 'Too short.']);
    expect(await host.turn('Test the parser.')).toContain('Add a parser.');
    expect(heard('carried')).toEqual([]);
  });

  test('does not confirm a carry that the client has not stored', async () => {
    const { host, answers, heard } = await start(client);
    carryOnce(answers);
    host.refuses = true;
    await host.turn('Add a parser.');
    expect(heard('carry')).toHaveLength(1);
    expect(heard('carried')).toEqual([]);
    // OpenCode 2 is left to report a compaction that failed.
    expect(host.shown).toEqual(client === OPENCODE_2 ? [] : [NOT_STORED]);
    expect(await host.turn('Test the parser.')).toContain('Add a parser.');
  });

  test('carries at /carry, and brings the history back at /carry undo', async () => {
    const { host, answers, heard } = await start(client);
    await host.turn('Add a parser.');
    await host.command('carry');
    expect(heard('carry')).toMatchObject([{ automatic: false, tokens: TOKENS, window: WINDOW }]);
    expect(await host.turn('Test the parser.')).not.toContain('Add a parser.');
    await host.command('carry', 'undo');
    const sent = await host.turn('Rename it.');
    expect(sent).toContain('Add a parser.');
    expect(sent).not.toContain(CARRY);
    answers.undo = () => ({ reply: NOTHING_TO_UNDO });
    await host.command('carry', 'undo');
    expect(host.shown).toEqual([CARRIED, UNDONE, NOTHING_TO_UNDO]);
    expect(heard('undone')).toHaveLength(1);
  });

  test('tells a rewind that keeps the carry from one that goes back past it', async () => {
    const { host, heard } = await start(client);
    await host.turn('Add a parser.');
    await host.turn('Test the parser.');
    await host.command('carry');
    await host.turn('Rename it.');
    await host.rewindTo('Rename it.');
    expect(heard('rewound')).toHaveLength(1);
    expect(heard('moved')).toEqual([]);
    await host.rewindTo('Test the parser.');
    expect(heard('moved')).toHaveLength(1);
    expect(await host.turn('Go on.')).toContain('Add a parser.');
  });
});
