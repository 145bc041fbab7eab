import { clientProgram, type Driver, MCP_COMMAND } from '../driver.ts';
import type { Call } from '../model.ts';
import { responses } from '../protocols/responses.ts';
import type { TerminalDriver } from '../terminal.ts';

const QUIET = [
  // Otherwise an Enter that follows fast typing is taken for a part of a paste.
  'disable_paste_burst=true',
  'check_for_update_on_startup=false',
  'analytics.enabled=false',
  'feedback.enabled=false',
  'otel.metrics_exporter="none"',
  'features.remote_plugin=false',
  'features.apps=false',
];

function codexSettings(url: string): string[] {
  const provider = `model_providers.rig={name="rig",base_url="${url}/v1",wire_api="responses",request_max_retries=0,stream_max_retries=0}`;
  return ['model_provider="rig"', provider, ...QUIET].flatMap((setting) => ['-c', setting]);
}

function driverFor(call: (tool: string, input: object) => Call): Driver {
  return {
    protocol: responses,
    // The flag stands in for the user, who approves hooks in the terminal. The only hooks here are the test's own.
    launch: (_sandbox, url, { prompt = 'go', resume, args = ['--dangerously-bypass-hook-trust'] }) => ({
      argv: [
        clientProgram('codex'),
        'exec',
        ...codexSettings(url),
        ...args,
        ...(resume ? ['resume', '--last'] : []),
        prompt,
      ],
      env: {},
    }),
    shell: (cmd) => call('exec_command', { cmd }),
    read: (path) => call('exec_command', { cmd: `cat "${path}"` }),
    own: (name, input) => call(`mcp__tersel.${name}`, input),
    mcp: (source) => call('mcp__demo.report', { source }),
    configure: (sandbox) => {
      const { command, args } = MCP_COMMAND;
      const server = `[mcp_servers.demo]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\nrequired = true\n`;
      sandbox.write('.codex/config.toml', `# Mine\n${server}`);
    },
  };
}

/** For a Codex that has `--codex-direct-tools`. */
export const codexDirectDriver = driverFor((tool, input) => ({ tool, input }));

/** With Codex's default settings, the model calls tools from a script. */
export const codexScriptDriver = driverFor((tool, input) => ({
  tool: 'exec',
  input: `const result = await tools.${tool.replace('.', '__')}(${JSON.stringify(input)});
text(result.content?.[0].text ?? result.output + "\\nexit code " + result.exit_code);`,
}));

export const codexTerminal: TerminalDriver = {
  protocol: responses,
  interactive: {
    launch: (sandbox, url, { resume }) => {
      const trust = `projects={${JSON.stringify(sandbox.project)}={trust_level="trusted"}}`;
      return {
        argv: [
          clientProgram('codex'),
          ...(resume ? ['resume', '--last', '--include-non-interactive'] : []),
          ...codexSettings(url),
          '-c',
          trust,
          '--dangerously-bypass-hook-trust',
        ],
        env: {},
      };
    },
    isReady: (screen) => /Ask Codex to do anything[\s\S]*GPT-/.test(screen) && !screen.includes('esc to interrupt'),
    exit: '/quit',
  },
};
