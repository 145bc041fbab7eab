import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { jsonTokens } from '../../../clients/shared/inventory/parts.ts';
import type { Launch } from '../../../clients/shared/inventory/types.ts';
import { errorText, parseRecord } from '../../../hooks/platform/files.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { planLaunch } from '../../../hooks/platform/launch.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { asFields, asRows } from '../../../hooks/values.ts';
import { printable } from '../../../statusline/text.ts';
import type { Flag } from '../../cli/command.ts';
import { warn } from '../../cli/terminal.ts';
import { VERSION } from '../../install/program/program.ts';
import type { Stock } from './stock.ts';

export const SERVER_FLAGS: Record<string, Flag> = {
  'start-servers': { about: 'Start your local MCP servers once, to count tools that the client does not log' },
};

const TIMEOUT_MS = 20_000;
const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'tersel', version: VERSION } };

function listTools(machine: Machine, { argv, env }: Launch): Promise<Row[]> {
  // It runs in the home folder, so that a cloned repository has no say in what a command such as npx starts.
  const { program, args, options } = planLaunch(
    { ...machine, env: { ...machine.env, ...env }, cwd: machine.home },
    argv,
  );
  const server = spawn(program, args, { ...options, stdio: ['pipe', 'pipe', 'ignore'] });
  const send = (message: object): unknown => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const listed = new Promise<Row[]>((done, fail) => {
    const tools: Row[] = [];
    let awaited = 0;
    setTimeout(() => fail(new Error('it did not answer in time')), TIMEOUT_MS).unref();
    server.on('error', fail).on('close', () => fail(new Error('it ended without an answer')));
    server.stdin.on('error', () => {});
    createInterface({ input: server.stdout }).on('line', (line) => {
      const { id, method, result } = parseRecord<Row>(line) ?? {};
      if (id !== awaited || method) return;
      const { tools: page, nextCursor: cursor } = asFields(result);
      tools.push(...asRows(page));
      if (id === 0) send({ method: 'notifications/initialized' });
      else if (!page) return fail(new Error('it refused to list its tools'));
      else if (!cursor) return done(tools);
      send({ id: ++awaited, method: 'tools/list', params: { cursor } });
    });
    send({ id: 0, method: 'initialize', params: HELLO });
  });
  return listed.finally(() => {
    server.stdin.end();
    server.stdout.destroy();
    server.kill();
    server.unref();
  });
}

/** Fills in the size of each local server whose tools are sent in full but are not logged. */
export async function measureServers(machine: Machine, stocks: Stock[]): Promise<void> {
  for (const part of stocks.flatMap(({ parts }) => parts)) {
    if (!part.launch || part.deferred || part.tokens !== undefined) continue;
    try {
      const tools = await listTools(machine, part.launch);
      part.tokens = jsonTokens(
        tools.map(({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema })),
      );
      part.basis = 'server';
    } catch (error) {
      warn(printable(`the MCP server ${part.name} was not counted: ${errorText(error)}`));
    }
  }
}
