import { appendFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { CARRY_OPENING } from '../../../hooks/history/carry/opening.ts';
import { readLedger } from '../../../hooks/ledger/ledger.ts';
import { BURIED_ERROR, noisyLog, sourceFile } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { answer } from '../../shared/runtime/run-hook.ts';
import { DEFERRABLE_TOOLS } from '../deferrable.ts';
import { dialect } from '../dialect.ts';
import { AUTOMATIC, NOT_NOW, RESTORED_START } from '../marks.ts';

/** The module runs in a fake client here, with the real hook program behind it. */

vi.mock('./module-command.ts', () => ({ hookCommand: () => ['hook'] }));

const TASK = 'Speed up the cart';
const OLD_FACT = 'the old answer was 4711';
const THRESHOLD = 'CLAUDE_AUTOCOMPACT_PCT_OVERRIDE';
const WINDOW = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW';
const CACHE_MS = 300_000;
const ALWAYS = { TERSEL_CARRY: 'always' };
const DESKTOP = { CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' };
const AT_100K = { TERSEL_CARRY_TOKENS: '100000' };

function matches(wanted, value) {
  if (Array.isArray(wanted)) return wanted.some((one) => matches(one, value));
  if (Array.isArray(value)) return value.some((one) => matches(wanted, one));
  if (wanted instanceof RegExp) return wanted.test(value);
  if (typeof wanted !== 'object') return wanted === value;
  return Object.entries(wanted).every(([key, part]) => matches(part, value?.[key]));
}

/** Returns a function that sends an event through the hooks that match it, and last to the client's own `work`. */
async function loadModule($) {
  vi.resetModules();
  const { register } = await import('./module.ts');
  const hooks = [];
  register((name, matcher, run) => {
    const hook = { name, matcher, run };
    hooks.push(hook);
    return { catch: (rescue) => Object.assign(hook, { rescue }) };
  });
  return (name, event = {}, work = async (last) => last) => {
    const chain = hooks.filter((hook) => hook.name === name && matches(hook.matcher, event));
    const from = (at) => (current) => {
      if (!chain[at]) return work(current);
      const { run, rescue } = chain[at];
      const result = run($, current, from(at + 1));
      return rescue ? result.catch(() => rescue($, current, from(at + 1))) : result;
    };
    return from(0)(event);
  };
}

/** Both ways of starting the program. Setting `client.unanswered` makes it fail for the events that match. */
function fakeProcesses(client) {
  const replies = [];
  const program = async (input) => {
    const payload = JSON.parse(input);
    client.asked.push(payload.hook_event_name);
    if (client.unanswered?.test(payload.hook_event_name)) throw new Error('the program has ended');
    return JSON.stringify((await answer(dialect, payload, client.box.machine)) ?? {});
  };
  return {
    run: async (_argv, { stdin }) => ({ stdout: await program(stdin) }),
    hookEnv: async () => ({ CLAUDE_PID: '42' }),
    open: async () => ({ token: 1 }),
    send: async ({ text }) => replies.shift()(await program(text)),
    read: () => new Promise((done) => replies.push((line) => done({ stream: 'stdout', text: `${line}\n` }))),
    close: async () => void replies.splice(0),
  };
}

async function startClient({ env = {}, isInteractive = true, tools = ['ToolSearch'], isGuarded = false } = {}) {
  const box = makeSandbox();
  Object.assign(box.env, { CLAUDE_PID: '42' }, env);
  const transcriptPath = box.write('.claude/projects/app/s.jsonl', '');
  const client = { box, asked: [], shown: [], history: [], summaries: 0, tokens: 0 };
  const timers = new Set();
  const commands = [];
  let now = 0;
  let expiresAt = 0;
  let rows = 0;

  function store(row) {
    const uuid = `row-${++rows}`;
    const message = row.message && { id: uuid, role: row.type, ...row.message };
    appendFileSync(transcriptPath, `${JSON.stringify({ uuid, sessionId: 's', ...row, message })}\n`);
    return { uuid };
  }

  function say(type, text) {
    client.history.push(text);
    store({ type, message: { content: text } });
  }

  /** What no hook answers or blocks becomes a summary, which the user pays for. */
  async function compact(event) {
    const outcome = await emit('session.compact', event, async () => {
      const { block } = await emit('classic.PreCompact', { custom_instructions: event.instructions });
      if (!block) client.summaries++;
      return { skip: block };
    });
    if (!outcome.messages) {
      expect(outcome).toHaveProperty('skip');
      return outcome;
    }
    client.history = [];
    store({ type: 'system', subtype: 'compact_boundary' });
    for (const { role, text } of outcome.messages) say(role, text);
    await emit('session.append', { door: 'compaction', message: { content: [] } });
    return outcome;
  }

  async function runCommands() {
    for (const { args } of commands.splice(0)) await compact({ trigger: 'manual', instructions: args });
  }

  const $ = {
    clock: {
      now: async () => now,
      after: (ms, run) => {
        const timer = { at: now + ms, run, cancel: () => timers.delete(timer) };
        timers.add(timer);
        return timer;
      },
    },
    command: { run: async (command) => commands.push(command) },
    env: { get: async (name) => box.env[name], set: async (name, value) => Object.assign(box.env, { [name]: value }) },
    ui: { log: (text) => client.shown.push(text), resolve: () => ({ Box: () => 'nothing' }) },
    plugin: { root: box.root },
    tool: { list: async () => tools.map((name) => ({ name })) },
    process: fakeProcesses(client),
    session: {
      id: async () => 's',
      cwd: async () => box.project,
      info: async () => ({ transcriptPath }),
      usage: async () => ({
        context: { tokens: client.tokens, window: 1_000_000 },
        promptCache: { isWarm: now < expiresAt, expiresAt, ttl: '5m' },
      }),
      compact: ({ instructions }) => compact({ trigger: 'manual', instructions }),
      messages: async ({ last }) =>
        last ? [{ uuid: `row-${rows}` }] : client.history.map((text) => ({ content: [{ type: 'text', text }] })),
      append: async () => store({ type: 'system' }),
    },
  };
  const emit = await loadModule($);

  /** One request, whose whole context is read from the cache unless it is cold. */
  async function request(tokens, { agentId, isCold } = {}) {
    if (box.env[THRESHOLD] === '0.1') await compact({ trigger: 'auto', agentId });
    const usage = {
      model: 'claude-sonnet-4-5',
      input_tokens: 10,
      cache_read_input_tokens: isCold ? 0 : tokens - 10,
      cache_creation_input_tokens: isCold ? tokens - 10 : 0,
    };
    const stream = emit('turn.step', { agentId }, async function* () {
      yield 'a word';
      return { usage };
    });
    for await (const piece of stream) expect(piece).toBe('a word');
    if (!agentId) client.tokens = tokens;
    expiresAt = now + CACHE_MS;
  }

  await emit('session.start', { isInteractive });
  if (!isGuarded) await emit('classic.SessionStart', { source: 'startup' });
  return Object.assign(client, {
    emit,
    compact,
    request,
    text: () => client.history.join('\n'),
    writeLongHistory: () => {
      say('user', TASK);
      say('assistant', `${sourceFile(4000)}\n${OLD_FACT}\n${sourceFile(4000)}`);
      for (let reply = 0; reply < 40; reply++) say('assistant', sourceFile(8000));
      say('assistant', 'Done.');
    },
    /** A turn with a request of each size. */
    turn: async (sizes, reason = 'answer') => {
      await emit('prompt.submit');
      await emit('turn.start');
      for (const tokens of sizes) await request(tokens);
      await emit('turn.complete', { reason });
    },
    type: async (command, args = '') => {
      const reply = await emit('command.run', { command, args }, async () => 'passed on');
      await emit('session.append', { door: 'command', message: { content: [] } });
      await runCommands();
      return reply;
    },
    wait: async (ms) => {
      now += ms;
      for (const timer of [...timers].filter(({ at }) => at <= now)) if (timers.delete(timer)) await timer.run();
      await runCommands();
    },
    ledger: (name) => {
      const entries = [];
      readLedger(box.machine, (entry) => void entries.push(entry));
      return entries.filter(({ event }) => event === name);
    },
  });
}

async function startLong(options) {
  const client = await startClient(options);
  client.writeLongHistory();
  return client;
}

function expectCarried(client) {
  expect(client.text()).toContain(CARRY_OPENING);
  expect(client.text()).toContain(TASK);
  expect(client.text()).not.toContain(OLD_FACT);
  expect(client.summaries).toBe(0);
}

function expectKept(client) {
  expect(client.text()).toContain(OLD_FACT);
  expect(client.summaries).toBe(0);
}

describe('commands', () => {
  test('a command is answered on the screen alone, with or without the prefix', async () => {
    const client = await startClient();
    const shown = (text) => ({ text: expect.stringMatching(text), isTextDisplayOnly: true });
    expect(await client.type('toggle', 'off')).toEqual(shown(/^off/));
    expect(await client.type('tersel:toggle', 'on')).toEqual(shown(/^on/));
    expect(await client.type('review')).toBe('passed on');
  });

  test('/carry replaces the history once, and /carry undo puts it back', async () => {
    const client = await startLong();
    await client.type('carry');
    expectCarried(client);
    expect(client.shown).toEqual([expect.stringMatching(/^carried the history/)]);
    await client.type('review');
    expect(client.shown).toHaveLength(1);

    await client.type('carry', 'undo');
    expectKept(client);
    expect(client.text()).toContain(RESTORED_START);
    await client.turn([90_000]);
    expect(client.ledger('carry')).toEqual([]);
  });

  test("a carry's text and its command are not drawn, and other messages are", async () => {
    const client = await startLong();
    await client.type('carry');
    const draw = (text) => client.emit('ui.render', { component: 'UserMessage', props: { text } }, async () => text);
    expect(await draw(client.text())).toBe('nothing');
    expect(await draw(`/compact ${AUTOMATIC}`)).toBe('nothing');
    expect(await draw(TASK)).toBe(TASK);
  });
});

describe('results', () => {
  const LOG = noisyLog(9000);
  const call = { session_id: 's', tool_name: 'Bash', tool_use_id: 'one', tool_input: { command: './build.sh' } };
  const success = { ...call, tool_response: { stdout: LOG, stderr: '' } };
  const nothing = async () => ({});

  test('a long result is replaced, and the scripts are told to stand aside', async () => {
    const client = await startClient();
    const { updatedToolOutput } = await client.emit('classic.PostToolUse', success, nothing);
    expect(updatedToolOutput.stdout.length).toBeLessThan(LOG.length / 2);
    expect(updatedToolOutput.stdout).toContain(BURIED_ERROR);
    expect(client.box.env.TERSEL_HANDLED).toBe('42');
  });

  test("another hook's replacement stands", async () => {
    const client = await startClient();
    const redacted = { updatedToolOutput: { stdout: 'redacted' } };
    expect(await client.emit('classic.PostToolUse', success, async () => redacted)).toEqual(redacted);
  });

  test('without the program a result stays as it is, and with the scripts', async () => {
    const client = await startClient();
    client.unanswered = /./;
    expect(await client.emit('classic.PostToolUse', success, nothing)).toEqual({});
    expect(client.box.env.TERSEL_HANDLED).toBeUndefined();
  });

  test('a failure is shortened as it is stored, and keeps its exit code and what the client has added', async () => {
    const client = await startClient();
    const error = `Exit code 3\n${LOG}`;
    await client.emit('classic.PostToolUseFailure', { ...call, error }, nothing);
    const block = { type: 'tool_result', tool_use_id: 'one', is_error: true, content: `${error}\nA reminder.` };
    const { message } = await client.emit('session.append', { door: 'tool-result', message: { content: [block] } });
    const [{ content }] = message.content;
    expect(content.length).toBeLessThan(LOG.length / 2);
    expect(content).toMatch(/^Exit code 3\n.*\nA reminder\.$/s);
    expect(content).toContain(BURIED_ERROR);
  });

  test('after a rewind a repeated output is no pointer to the copy that was taken back', async () => {
    const client = await startClient();
    const tool_response = { stdout: sourceFile(6000), stderr: '' };
    const view = (id) => ({ ...call, tool_use_id: id, tool_input: { command: 'cat cart.ts' }, tool_response });
    await client.emit('classic.PostToolUse', view('one'), nothing);
    await client.emit('session.load', { id: 's', messages: [] });
    expect(await client.emit('classic.PostToolUse', view('two'), nothing)).toEqual({});
    expect(await client.emit('classic.PostToolUse', view('three'), nothing)).toHaveProperty('updatedToolOutput');
  });
});

describe('automatic carries', () => {
  test('one follows the turn that makes it due, and the next requests are credited', async () => {
    const client = await startLong({ env: AT_100K });
    await client.turn([20_000]);
    expectKept(client);
    await client.turn([150_000]);
    expectCarried(client);
    await client.turn([30_000, 31_000]);
    expect(client.ledger('carry')).toMatchObject([{ tokensBefore: 150_000, tokensAfter: 30_000 }]);
    expect(client.ledger('carried')).toMatchObject([{ requests: 2, tokensAfter: 61_000, model: 'claude-sonnet-4-5' }]);
  });

  test("none follows an interrupted turn, a subagent's turn or a headless one", async () => {
    const client = await startLong({ env: AT_100K });
    await client.turn([20_000, 150_000], 'aborted');
    await client.request(150_000, { agentId: 'a' });
    await client.emit('turn.complete', { agentId: 'a', reason: 'answer' });
    expectKept(client);

    const headless = await startLong({ env: AT_100K, isInteractive: false });
    await headless.turn([20_000, 150_000]);
    await headless.turn([150_000]);
    expectKept(headless);
  });

  test('under the guard one is only suggested', async () => {
    const client = await startLong({ env: AT_100K, isGuarded: true });
    await client.turn([20_000, 150_000]);
    expectKept(client);
    expect(client.shown).toEqual([expect.stringContaining('/carry')]);
  });

  test('one is made when the cache has gone cold, unless another turn has begun', async () => {
    const client = await startLong({ env: AT_100K });
    await client.turn([20_000, 150_000], 'aborted');
    await client.emit('turn.start');
    await client.wait(2 * CACHE_MS);
    expectKept(client);

    await client.turn([150_000], 'aborted');
    await client.wait(CACHE_MS - 1);
    expectKept(client);
    await client.wait(CACHE_MS);
    expectCarried(client);
    await client.turn([30_000]);
    expect(client.ledger('carry')).toMatchObject([{ wasCold: true }]);
  });

  test.each([true, false])('a cold conversation is carried on resume (at a terminal: %s)', async (isInteractive) => {
    const client = await startLong({ env: { ...AT_100K, ...ALWAYS }, isInteractive });
    const cold = { source: 'resume', context_tokens: 150_000, prompt_cache_likely_expired: true };
    await client.emit('classic.SessionStart', cold);
    await client.wait(0);
    await client.turn([30_000]);
    expectCarried(client);
  });

  async function startWithinTurn(env) {
    const client = await startLong({ env: { ...AT_100K, ...ALWAYS, ...env } });
    await client.request(20_000);
    await client.request(150_000);
    return client;
  }

  test("within a turn it comes before the next request, and the user's threshold is restored", async () => {
    const client = await startWithinTurn({ [THRESHOLD]: '80' });
    await client.emit('classic.PostToolBatch');
    expect(await client.compact({ trigger: 'auto', agentId: 'a' })).toEqual({ skip: NOT_NOW });
    await client.request(30_000);
    expectCarried(client);
    expect(client.box.env[THRESHOLD]).toBe('80');
    expect(client.box.env[WINDOW]).toBeUndefined();

    await client.compact({ trigger: 'auto' });
    expect(client.summaries).toBe(1);
  });

  test('the threshold is restored also if the turn ends before another request', async () => {
    const client = await startWithinTurn();
    await client.emit('classic.PostToolBatch');
    expect(client.box.env[THRESHOLD]).toBe('0.1');
    await client.emit('turn.complete', { reason: 'aborted' });
    expect(client.box.env[THRESHOLD]).toBeUndefined();
  });

  test('within a turn it waits until the model has seen a picture', async () => {
    const client = await startWithinTurn();
    const content = [{ type: 'tool_result', content: [{ type: 'image' }] }];
    await client.emit('session.append', { door: 'tool-result', message: { content } });
    await client.emit('classic.PostToolBatch');
    await client.request(151_000);
    expectKept(client);
    await client.emit('classic.PostToolBatch');
    await client.request(30_000);
    expectCarried(client);
  });

  test('by default only the first batch of tools asks the program, until a command may have changed that', async () => {
    const client = await startClient();
    const askedByBatch = async () => {
      client.asked = [];
      await client.emit('classic.PostToolBatch');
      return client.asked.length;
    };
    expect(await askedByBatch()).toBe(1);
    expect(await askedByBatch()).toBe(0);
    await client.type('toggle', 'on');
    expect(await askedByBatch()).toBe(1);
  });

  test('an unanswered one never becomes a summary, and is tried less and less often', async () => {
    const client = await startWithinTurn();
    client.unanswered = /carry/;
    await client.emit('classic.PostToolBatch');
    await client.request(150_000);
    expectKept(client);
    for (let turn = 0; turn < 4; turn++) await client.turn([150_000]);
    expectKept(client);
    expect(client.asked.filter((name) => name === 'tersel.carry')).toHaveLength(2);

    client.unanswered = undefined;
    await client.turn([150_000]);
    expectCarried(client);
  });

  test("a compaction of the module's that passes it by is blocked, and no other is asked for", async () => {
    const client = await startLong({ env: AT_100K });
    expect(await client.emit('classic.PreCompact', { custom_instructions: AUTOMATIC })).toEqual({ block: NOT_NOW });
    await client.turn([20_000, 150_000]);
    expectKept(client);
  });

  test.each([
    ['after', 1, (history) => history],
    ['before', 0, () => [TASK]],
  ])('after a rewind to a point %s a carry, %i more requests are credited', async (_point, count, rewound) => {
    const client = await startLong({ env: AT_100K });
    await client.turn([20_000, 150_000]);
    await client.turn([60_000]);
    await client.emit('session.load', { id: 's', messages: [] }, async () => {
      client.history = rewound(client.history);
    });
    await client.turn([30_000]);
    expect(client.ledger('carried')).toHaveLength(1 + count);
  });
});

describe('carries without a terminal', () => {
  const startApp = (env = DESKTOP, more = {}) => startLong({ env, isInteractive: false, ...more });

  test.each(['claude-desktop', 'claude-vscode'])('%s is carried at the next prompt', async (entryPoint) => {
    const client = await startApp({ CLAUDE_CODE_ENTRYPOINT: entryPoint });
    await client.turn([20_000, 200_000]);
    expectKept(client);
    await client.turn([40_000]);
    expectCarried(client);
    expect(client.box.env[THRESHOLD]).toBeUndefined();
  });

  test.each([{}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-ts' }, { ...DESKTOP, CLAUDE_CODE_CHILD_SESSION: '1' }])(
    'a run with %j is left alone, warm or cold',
    async (env) => {
      const client = await startApp(env);
      await client.turn([20_000, 200_000]);
      await client.turn([200_000]);
      await client.wait(2 * CACHE_MS);
      await client.turn([200_000]);
      expectKept(client);
      expect(client.shown).toEqual([]);
    },
  );

  test('a smaller history is carried only if the cache is cold when the prompt comes', async () => {
    const client = await startApp();
    await client.turn([20_000, 100_000]);
    await client.wait(CACHE_MS - 1);
    await client.turn([100_000]);
    await client.wait(CACHE_MS);
    expectKept(client);
    await client.turn([40_000]);
    expectCarried(client);
    expect(client.ledger('carry')).toMatchObject([{ wasCold: true }]);
  });

  test('the first prompt after a cold resume is carried', async () => {
    const client = await startApp();
    const cold = { source: 'resume', context_tokens: 100_000, prompt_cache_likely_expired: true };
    await client.emit('classic.SessionStart', cold);
    await client.turn([40_000]);
    expectCarried(client);
  });

  test('the prompt after an interrupted turn is not, nor one with a picture', async () => {
    const client = await startApp();
    await client.turn([20_000, 200_000], 'aborted');
    await client.turn([200_000]);
    await client.emit('prompt.submit', { attachments: [{}] });
    await client.request(200_000);
    expectKept(client);
  });

  test('under the guard one is only suggested', async () => {
    const client = await startApp(DESKTOP, { isGuarded: true });
    await client.turn([20_000, 200_000]);
    await client.wait(2 * CACHE_MS);
    await client.turn([200_000]);
    expectKept(client);
    expect(client.shown).toEqual([expect.stringContaining('/carry')]);
  });
});

describe('deferred tools', () => {
  const SIZE = DEFERRABLE_TOOLS.Workflow;
  const describeTool = (client, tool, placed = {}) => client.emit('tool.describe', { tool }, async () => placed);
  const announce = (client, agentId, text = 'Load these with ToolSearch:\nWorkflow') =>
    client.emit('prompt.attachment', { type: 'deferred_tools_delta', agentId, text });

  test('an unused tool is deferred, unless it has been placed already', async () => {
    const client = await startClient();
    expect(await describeTool(client, 'Workflow')).toEqual({ isDeferred: true });
    expect(await describeTool(client, 'ListAgents', { isDeferred: false })).toEqual({ isDeferred: false });
    expect(await describeTool(client, 'Bash')).toEqual({});
  });

  test.each([{ tools: [] }, { env: { ENABLE_TOOL_SEARCH: 'auto:5' } }, { env: { TERSEL_DEFER_TOOLS: '0' } }])(
    'every tool stays with %j',
    async (options) => {
      expect(await describeTool(await startClient(options), 'Workflow')).toEqual({});
    },
  );

  test('requests are credited from the announcement, and a load is charged for', async () => {
    const client = await startClient();
    await describeTool(client, 'Workflow');
    await client.turn([9000]);
    expect(client.ledger('deferred')).toEqual([]);

    await announce(client);
    await client.request(9000, { isCold: true });
    await client.request(9100);
    const content = [{ type: 'tool_result', content: [{ type: 'tool_reference', tool_name: 'Workflow' }] }];
    await client.emit('session.append', { door: 'tool-result', message: { content } });
    await client.turn([11_000, 11_100]);
    expect(client.ledger('deferred')).toMatchObject([
      { requests: 1, tokensBefore: SIZE, wasCold: true, cacheLifetime: '5m' },
      { requests: 2, tokensBefore: SIZE, wasCold: false, model: 'claude-sonnet-4-5' },
    ]);
    expect(client.ledger('tool-load')).toMatchObject([{ tokensAfter: 11_000 }]);
  });

  test('the end of a turn is one report, which serves the carry and the deferred tools', async () => {
    const client = await startLong();
    await describeTool(client, 'Workflow');
    await announce(client);
    await client.turn([20_000, 90_000]);
    await client.type('carry');
    client.asked = [];
    await client.turn([30_000]);
    expect(client.asked).toEqual(['tersel.turn', 'tersel.idle']);
    expect(client.ledger('carried')).toMatchObject([{ requests: 1 }]);
    expect(client.ledger('deferred')).toMatchObject([{ requests: 2 }, { requests: 1 }]);
  });

  test('a subagent is credited by what it was told itself', async () => {
    const client = await startClient();
    await describeTool(client, 'Workflow');
    await announce(client, 'told');
    await announce(client, 'sent');
    await announce(client, 'sent', 'These are now sent in full:\nWorkflow');
    for (const agentId of ['told', 'sent', 'untold']) {
      await client.request(5000, { agentId });
      await client.emit('turn.complete', { agentId, reason: 'answer' });
    }
    await client.turn([9000]);
    expect(client.ledger('deferred')).toMatchObject([{ tokensBefore: SIZE }, { tokensBefore: 0 }]);
  });
});
