import { clientProgram, type Driver, MCP_COMMAND } from '../driver.ts';
import { NEWER_NODE } from '../places.ts';
import { chat } from '../protocols/chat.ts';
import type { Interactive } from '../terminal.ts';

export const PI = [NEWER_NODE, clientProgram('pi')];

const launch: Interactive['launch'] = (sandbox, url, { resume, args = [] }) => {
  const rig = {
    baseUrl: `${url}/v1`,
    api: 'openai-completions',
    apiKey: 'not-a-key',
    models: [{ id: 'rig', contextWindow: 200_000 }],
  };
  sandbox.write('.pi/agent/models.json', JSON.stringify({ providers: { rig } }));
  return {
    argv: [...PI, '--provider', 'rig', '--model', 'rig', ...(resume ? ['--continue'] : []), ...args],
    env: { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' },
  };
};

const interactive: Interactive = {
  launch,
  isReady: (screen) => screen.includes('tersel on') && !screen.includes('Working'),
  exit: '/quit',
  rewind: async ({ type, until, press, screen }) => {
    await type('/tree');
    await until('Session Tree');
    const selected = (): string => /^› .*/m.exec(screen())?.[0] ?? '';
    await until(selected);
    for (let row = selected(); !row.includes('user: '); row = selected()) {
      press('Up');
      await until(() => selected() && selected() !== row);
    }
    const prompt = selected().split('user: ')[1]?.trim();
    const isInEditor = (): boolean => new RegExp(`─\\n ?${prompt}`).test(screen());
    press('Enter');
    await until('No summary');
    press('Enter');
    await until(isInEditor);
    press('C-u');
    await until(() => !isInEditor());
  },
  edit: (path, oldText, newText) => ({ tool: 'edit', input: { path, edits: [{ oldText, newText }] } }),
};

export const piDriver: Driver = {
  protocol: chat,
  interactive,
  launch: (sandbox, url, { prompt = 'go', resume, args = [] }) =>
    launch(sandbox, url, { resume, args: [...args, '-p', prompt] }),
  shell: (command) => ({ tool: 'bash', input: { command } }),
  read: (path) => ({ tool: 'read', input: { path } }),
  own: (name, input) => ({ tool: `tersel_${name}`, input }),
  mcp: (source) => ({ tool: 'mcp__demo__report', input: { source } }),
  configure: (sandbox) => {
    sandbox.write('.pi/agent/settings.json', '{\n\t"compaction": { "keepRecentTokens": 10 }\n}\n');
    sandbox.write(
      '.pi/agent/mcp.json',
      JSON.stringify({ mcpServers: { demo: { ...MCP_COMMAND, exposure: 'direct' } } }),
    );
  },
};
