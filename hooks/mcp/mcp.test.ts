import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ENTRY, makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { TOOL_DEFINITION_TOKENS } from '../levers/rules/decide.ts';
import { fetchText } from './fetch-tool.ts';

const EVERYTHING = [resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'];
const WRAP = ['mcp', 'wrap', '--', process.execPath];
const LOG = Array.from({ length: 3000 }, (_, at) => (at === 1500 ? 'FATAL: disk full' : `step ${at} is fine`)).join(
  '\n',
);
const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

async function connect(box, args, env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const options = { command: process.execPath, args, env: { ...box.env, ...env }, cwd: box.project, stderr: 'ignore' };
  await client.connect(new StdioClientTransport(options));
  onTestFinished(() => client.close());
  const call = (name, input) => client.callTool({ name, arguments: input });
  return { client, call, text: async (name, input) => (await call(name, input)).content[0].text };
}

async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('the proxy', () => {
  test('shrinks text, never points to a repeat, and leaves the rest of the reference server alone', async () => {
    const box = makeSandbox();
    const [direct, wrapped] = await Promise.all([
      connect(box, EVERYTHING),
      connect(box, [ENTRY, ...WRAP, ...EVERYTHING]),
    ]);
    for (const ask of [
      ({ client }) => client.listTools(),
      ({ client }) => client.listPrompts(),
      ({ call }) => call('get-tiny-image', {}),
      ({ call }) => call('get-sum', { a: 1, b: 2 }),
      ({ call }) => call('get-structured-content', { location: 'Chicago' }),
    ])
      expect(await ask(wrapped)).toEqual(await ask(direct));
    const text = await wrapped.text('echo', { message: LOG });
    expect(text.length).toBeLessThan(LOG.length / 4);
    expect(text).toContain('FATAL: disk full');
    const path = /original: (.*)\]/.exec(text)[1];
    expect(readFileSync(path, 'utf8')).toBe(`Echo: ${LOG}`);
    expect(await wrapped.text('echo', { message: LOG })).toBe(text);

    const server = await connect(box, [ENTRY, 'mcp']);
    expect(await server.text('original', { id: path, query: 'STEP 1234 ' })).toBe('1235: step 1234 is fine');
    expect(await server.text('original', { id: path, lines: '2-3' })).toBe('step 1 is fine\nstep 2 is fine');
    expect(await server.text('original', { id: path })).toMatch(/repeat with offset 8000\]$/);
    expect(await server.text('ask', { about: 'savings' })).toMatch(/[1-9]\d+ in this project/);
  });

  const result = (text) =>
    `{ "id":1, "result":{"n":1234567890123456789,"content":[{"type":"text","text":${JSON.stringify(text)}}]}}\r\n`;
  const request = jsonl({ id: 1, method: 'tools/call', params: { name: 'logs' } });
  const mirror = [...WRAP, '-e', 'process.stdin.pipe(process.stdout)'];

  test('changes no byte but those of the text', () => {
    const [before, after] = `not json\n${request}${result('@')}{"torn`.split('"@"');
    const { stdout } = makeSandbox().tersel(mirror, { input: before + JSON.stringify(LOG) + after });
    expect(stdout.startsWith(before) && stdout.endsWith(after)).toBe(true);
    expect(JSON.parse(stdout.slice(before.length, -after.length))).toContain('[tersel: cut');
  });

  test('passes on a file read, an answer to something else, and everything when settings are broken', () => {
    const box = makeSandbox();
    const passes = (input) => expect(box.tersel(mirror, { input }).stdout === input).toBe(true);
    passes(request.replace('logs', 'read_file') + result(LOG));
    passes(request.replace('tools/call', 'prompts/get') + result(LOG));
    box.write('.config/tersel/config.json', '{');
    passes(request + result(LOG));
  });

  test.each(['{"rows":[1]}', '[]', '0', 'false', 'null'])(
    'leaves a result with the structured content %s alone, and counts nothing',
    (value) => {
      const box = makeSandbox();
      const input = request + result(LOG).replace('"n":', `"structuredContent":${value},"n":`);
      expect(box.tersel(mirror, { input }).stdout === input).toBe(true);
      expect(existsSync(join(box.home, '.local/state/tersel'))).toBe(false);
    },
  );

  test('passes on an interim result of the stateless revision, and shrinks the answer to the retry', () => {
    const interim = jsonl({ id: 1, result: { resultType: 'input_required', requestState: LOG } });
    const retry = (request + result(LOG).replace('"n":', '"resultType":"complete","n":')).replaceAll(
      '"id":1',
      '"id":2',
    );
    const { stdout } = makeSandbox().tersel(mirror, { input: request + interim + retry });
    expect(stdout.startsWith(request + interim)).toBe(true);
    expect(JSON.parse(stdout.split('\n')[3]).result).toMatchObject({
      resultType: 'complete',
      content: [{ text: expect.stringContaining('[tersel: cut') }],
    });
  });

  test('keeps the exit status, standard error and a fatal signal', () => {
    const { tersel } = makeSandbox();
    expect(tersel([...WRAP, '-e', 'console.error("oops"); process.exit(3)'])).toMatchObject({
      status: 3,
      stderr: 'oops\n',
    });
    expect(tersel([...WRAP, '-e', 'process.kill(process.pid, "SIGTERM")']).signal).toBe('SIGTERM');
    expect(tersel(['mcp', 'wrap', '--', 'no-such-server'])).toMatchObject({ status: 127, stdout: '' });
  });

  test('hands a signal to the server, and ends with it although its own input is open', async () => {
    const { env, project } = makeSandbox();
    const script = 'process.on("SIGTERM", () => process.exit(7)); console.log("ready"); process.stdin.resume()';
    const proxy = spawn(process.execPath, [ENTRY, ...WRAP, '-e', script], { env, cwd: project });
    await once(proxy.stdout, 'data');
    proxy.kill('SIGTERM');
    expect(await once(proxy, 'exit')).toEqual([7, null]);
  });
});

describe('the server', () => {
  test('answers about this conversation and about packs', async () => {
    const box = makeSandbox();
    const row = (type, content) => ({ type, cwd: box.project, message: { content } });
    const call = (name, input, content, is_error) => [
      row('assistant', [{ type: 'tool_use', id: name, name, input }]),
      row('user', [{ type: 'tool_result', tool_use_id: name, content, is_error }]),
    ];
    const rows = [
      row('user', 'Fix the cart'),
      ...call('Edit', { file_path: '/app/src/cart.ts' }, 'ok'),
      ...call('Bash', { command: 'make' }, 'Exit code 2\nerror: port 4471 is taken', true),
      ...call('Task', { description: 'Look around' }, 'Nothing found'),
    ];
    box.write('.claude/projects/app/one.jsonl', jsonl(...rows));
    const { id, file } = JSON.parse(box.tersel(['pack', 'last', '--json']).stdout);
    const server = await connect(box, [ENTRY, 'mcp']);
    for (const pack of [id, 'current']) {
      for (const [name, input, answer] of [
        ['history', { action: 'map' }, '#0 Fix the cart'],
        ['history', { action: 'search', query: '4471' }, '#2 Bash exit 2'],
        ['history', { action: 'range', query: '2' }, 'make\nExit code 2\nerror: port 4471 is taken'],
        ['ask', { about: 'calls' }, '#3 Task: Look around'],
        ['ask', { about: 'files' }, '#1 changed /app/src/cart.ts'],
        ['ask', { about: 'errors' }, '#2 Bash exit 2: make -> FAILED: error: port 4471'],
        ['ask', { about: 'file', path: 'cart.ts' }, '#1 Edit'],
        ['ask', { about: 'subagents' }, 'tokens in this context'],
      ])
        expect(await server.text(name, { ...input, pack })).toContain(answer);
    }
    expect(await server.text('history', { action: 'list' })).toContain(id);
    expect(await server.text('history', { action: 'search', query: '4471' })).toContain(`${id} #2`);
    expect(`${await server.text('ask', { about: 'markers' })}\n`).toBe(box.tersel(['protocol']).stdout);
    for (const [name, input] of [
      ['original', { id: box.write('123456789.txt', 'private') }],
      ['history', { action: 'map', pack: file }],
      ['history', { action: 'range' }],
      ['ask', { about: 'constructor' }],
    ])
      expect((await server.call(name, input)).isError).toBe(true);
    await expect(server.call('fetch', {})).rejects.toThrow('Unknown tool');
  });

  test('survives bad framing', () => {
    const input = `{"id\n\nnull\n${jsonl({ method: 'note' }, { id: 1, method: 'nope' }, [{ id: 2, method: 'ping' }])}`;
    const replies = makeSandbox()
      .tersel(['mcp'], { input })
      .stdout.trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line));
    expect(replies.map(({ id, error }) => `${id} ${error?.code}`).sort()).toEqual([
      '1 -32601',
      '2 undefined',
      'null -32600',
      'null -32700',
    ]);
  });

  test('the tokens that are counted for the definitions are their real count', async () => {
    const { tools } = await (await connect(makeSandbox(), [ENTRY, 'mcp'])).client.listTools();
    const sent = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    expect(countTokens(JSON.stringify(sent))).toBe(TOOL_DEFINITION_TOKENS);
  });

  test('with fetch on, defines its tools in 400 tokens and makes requests', async () => {
    const server = await connect(makeSandbox(), [ENTRY, 'mcp'], { TERSEL_MCP_FETCH: '1' });
    const { tools } = await server.client.listTools();
    expect(tools).toHaveLength(4);
    expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(400);
    const url = await listen(async (request, response) => {
      response.end(`${request.method} ${request.headers['x-key']} ${(await request.toArray()).join('')}\n${LOG}`);
    });
    const text = await server.text('fetch', { url, method: 'put', headers: { 'x-key': 'k' }, body: 'hello' });
    expect(text).toMatch(/^HTTP 200\n\nPUT k hello\n[\s\S]*FATAL: disk full[\s\S]*\[tersel: cut/);
  });

  test('fetch limits size and time, follows no redirect, and takes only HTTP', async () => {
    const { machine, write } = makeSandbox();
    const url = await listen((request, response) => {
      if (request.url === '/moved') response.writeHead(302, { location: '/endless' }).end();
      if (request.url === '/endless') response.write('x'.repeat(500));
    });
    const get = (address, ms = 20_000) => fetchText(machine, { url: address }, { bytes: 100, ms });
    expect(await get(`${url}/endless`)).toMatch(/\nx{100}\n.*stopped at 100 bytes/);
    expect(await get(`${url}/moved`)).toContain('HTTP 302\nlocation: /endless');
    await expect(get(`${url}/silent`, 50)).rejects.toThrow('no full answer');
    await expect(get(`file://${write('a.txt', 'a')}`)).rejects.toThrow('must start with http');
  });
});
