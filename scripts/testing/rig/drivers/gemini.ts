import { clientProgram, type Driver, MCP_COMMAND } from '../driver.ts';
import { gemini } from '../protocols/gemini.ts';
import type { Interactive, TerminalDriver } from '../terminal.ts';

const launch: Interactive['launch'] = (_sandbox, url, { resume, args = [] }) => ({
  argv: [clientProgram('gemini'), '--model', 'gemini-2.5-pro', ...(resume ? ['--resume', 'latest'] : []), ...args],
  env: {
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'not-a-key',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  },
});

export const geminiTerminal: TerminalDriver = {
  protocol: gemini,
  interactive: {
    launch,
    isReady: (screen) => screen.includes('Type your message') && !screen.includes('esc to cancel'),
    exit: '/quit',
    enterDelayMs: 300,
  },
};

export const geminiDriver: Driver = {
  protocol: gemini,
  launch: (sandbox, url, { prompt = 'go', resume, args = [] }) =>
    launch(sandbox, url, { resume, args: [...args, '-p', prompt] }),
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
  own: (name, input) => ({ tool: `mcp_tersel_${name}`, input }),
  mcp: (source) => ({ tool: 'mcp_demo_report', input: { source } }),
  configure: (sandbox) => {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      tools: { allowed: ['run_shell_command', 'mcp_tersel_history'] },
      mcpServers: { demo: { ...MCP_COMMAND, trust: true } },
    };
    sandbox.write('.gemini/settings.json', JSON.stringify(settings));
  },
};
