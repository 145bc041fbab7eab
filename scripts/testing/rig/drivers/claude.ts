import { clientProgram, type Driver, MCP_COMMAND } from '../driver.ts';
import { anthropic } from '../protocols/anthropic.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Interactive } from '../terminal.ts';

export const KEY = 'not-a-key';

function environment(sandbox: Sandbox, url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_TMPDIR: `${sandbox.root}/tmp`,
  };
}

const interactive: Interactive = {
  launch: (sandbox, url, { resume, args = [] }) => {
    const answered = {
      hasCompletedOnboarding: true,
      projects: { [sandbox.project]: { hasTrustDialogAccepted: true } },
      customApiKeyResponses: { approved: [KEY], rejected: [] },
    };
    sandbox.write('.claude.json', JSON.stringify(answered));
    // Edits are accepted. Reading outside the project still asks.
    const flags = ['--permission-mode', 'acceptEdits', ...(resume ? ['--continue'] : [])];
    return { argv: [clientProgram('claude'), ...flags, ...args], env: environment(sandbox, url) };
  },
  isReady: (screen) => screen.includes('accept edits on') && !screen.includes('esc to interrupt'),
  exit: '/exit',
  rewind: async ({ type, until, press, screen }) => {
    await type('/rewind');
    await until('(current)');
    press('Up');
    await until(() => !/❯ \(current\)/.test(screen()));
    press('Enter');
    await until('Restore conversation');
    press('Enter');
    await until('accept edits on');
    press('C-u');
  },
  edit: (file_path, old_string, new_string) => ({ tool: 'Edit', input: { file_path, old_string, new_string } }),
};

export const claudeDriver: Driver = {
  protocol: anthropic,
  interactive,
  // In manual mode without a terminal, whatever would ask for permission is refused instead.
  launch: (sandbox, url, { prompt = 'go', resume, args = [] }) => ({
    argv: [
      clientProgram('claude'),
      '-p',
      prompt,
      '--permission-mode',
      'manual',
      ...(resume ? ['--continue'] : []),
      ...args,
    ],
    env: environment(sandbox, url),
  }),
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  read: (path) => ({ tool: 'Read', input: { file_path: path } }),
  own: (name, input) => ({ tool: `mcp__plugin_tersel_tersel__${name}`, input }),
  mcp: (source) => ({ tool: 'mcp__demo__report', input: { source } }),
  subagent: (prompt) => ({
    tool: 'Agent',
    input: { description: 'look', prompt, subagent_type: 'general-purpose', run_in_background: false },
  }),
  configure: (sandbox) => {
    const permissions = { allow: ['Bash(node:*)', 'mcp__demo', 'mcp__plugin_tersel_tersel', 'Agent'] };
    sandbox.write('.claude/settings.json', JSON.stringify({ permissions, env: { ENABLE_TOOL_SEARCH: 'false' } }));
    sandbox.write('.claude.json', JSON.stringify({ mcpServers: { demo: MCP_COMMAND } }));
  },
};
