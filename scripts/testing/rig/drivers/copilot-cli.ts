import { clientProgram, type Driver, MCP_COMMAND } from '../driver.ts';
import { chat } from '../protocols/chat.ts';
import type { Interactive, TerminalDriver } from '../terminal.ts';

const launch: Interactive['launch'] = (_sandbox, url, { resume, args = [] }) => ({
  argv: [clientProgram('copilot'), ...(resume ? ['--continue'] : []), ...args],
  env: {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: 'rig',
  },
});

export const copilotTerminal: TerminalDriver = {
  protocol: chat,
  interactive: {
    launch: (sandbox, url, opening) => {
      sandbox.write('.copilot/config.json', JSON.stringify({ trustedFolders: [sandbox.project] }));
      return launch(sandbox, url, opening);
    },
    isReady: (screen) => screen.includes('/ commands'),
    exit: '/exit',
  },
};

export const copilotDriver: Driver = {
  protocol: chat,
  // Tools are allowed, but paths outside the project are not: without a terminal, reading one is refused.
  launch: (sandbox, url, { prompt = 'go', resume, args = [] }) =>
    launch(sandbox, url, { resume, args: ['--allow-all-tools', ...args, '-p', prompt] }),
  shell: (command) => ({ tool: 'bash', input: { command, description: 'step' } }),
  read: (path) => ({ tool: 'view', input: { path } }),
  own: (name, input) => ({ tool: `tersel-${name}`, input }),
  mcp: (source) => ({ tool: 'demo-report', input: { source } }),
  subagent: (prompt) => ({
    tool: 'task',
    input: { name: 'look', description: 'look', prompt, agent_type: 'general-purpose', mode: 'sync' },
  }),
  configure: (sandbox) => {
    const demo = { type: 'local', ...MCP_COMMAND, tools: ['*'] };
    sandbox.write('.copilot/mcp-config.json', JSON.stringify({ mcpServers: { demo } }));
  },
};
