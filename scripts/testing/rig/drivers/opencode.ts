import { join } from 'node:path';
import { type Driver, MCP_COMMAND } from '../driver.ts';
import { CLIENTS_FOLDER } from '../places.ts';
import { chat } from '../protocols/chat.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Interactive } from '../terminal.ts';

function modelSettings(url: string): string {
  const models = { rig: { limit: { context: 300_000, output: 8000 } } };
  const rig = { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1`, apiKey: 'not-a-key' }, models };
  return JSON.stringify({ model: 'rig/rig', small_model: 'rig/rig', enabled_providers: ['rig'], provider: { rig } });
}

function environment(name: string, sandbox: Sandbox, url: string): Record<string, string> {
  const prefix = name.toUpperCase();
  return {
    PWD: sandbox.project,
    [`${prefix}_CONFIG_CONTENT`]: modelSettings(url),
    [`${prefix}_DISABLE_AUTOUPDATE`]: '1',
    [`${prefix}_DISABLE_MODELS_FETCH`]: '1',
    [`${prefix}_DISABLE_LSP_DOWNLOAD`]: '1',
    [`${prefix}_DISABLE_DEFAULT_PLUGINS`]: '1',
    ...(name === 'kilo' && { KILO_TELEMETRY_LEVEL: 'off' }),
    // It fetches its plugin SDK before it loads a plugin. This makes that fail at once.
    npm_config_offline: 'true',
  };
}

const rewind: Interactive['rewind'] = async ({ type, until, press, screen }) => {
  const undone = (): number => Number(/(\d+) messages? reverted/.exec(screen())?.[1] ?? 0);
  const before = undone();
  await type('/undo');
  await until(() => undone() > before);
  press('C-u');
};

/**
 * For OpenCode or a fork of it. `name` is that of its folders and variables. `bin` is in the program's own package,
 * since both major versions call theirs `opencode`, and the link in `.bin` may be either.
 */
export function makeOpencodeDriver(
  name: string,
  bin: string,
  flags: string[] = [],
): Driver & { interactive: Interactive } {
  const program = join(CLIENTS_FOLDER, 'node_modules', bin);
  return {
    protocol: chat,
    interactive: {
      launch: (sandbox, url, { resume, args = [] }) => ({
        argv: [program, ...flags, ...(resume ? ['--continue'] : []), ...args],
        env: environment(name, sandbox, url),
      }),
      isReady: (screen) => screen.includes('tersel on') && !screen.includes('esc interrupt'),
      exit: '/exit',
      rewind,
      edit: (filePath, oldString, newString) => ({ tool: 'edit', input: { filePath, oldString, newString } }),
    },
    launch: (sandbox, url, { prompt = 'go', resume, args = [] }) => ({
      // Each word is an argument, because OpenCode puts quotes around one that has a space.
      argv: [program, 'run', ...flags, ...(resume ? ['--continue'] : []), ...args, ...prompt.split(' ')],
      env: environment(name, sandbox, url),
    }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'step' } }),
    read: (filePath) => ({ tool: 'read', input: { filePath } }),
    own: (tool, input) => ({ tool: `tersel_${tool}`, input }),
    mcp: (source) => ({ tool: 'demo_report', input: { source } }),
    subagent: (prompt) => ({ tool: 'task', input: { description: 'look', prompt, subagent_type: 'general' } }),
    configure: (sandbox) => {
      const demo = { type: 'local', command: [MCP_COMMAND.command, ...MCP_COMMAND.args] };
      const settings = { $schema: 'https://opencode.ai/config.json', share: 'disabled', mcp: { demo } };
      sandbox.write(`.config/${name}/${name}.json`, JSON.stringify(settings));
    },
  };
}

export const opencodeDriver = makeOpencodeDriver('opencode', 'opencode-ai/bin/opencode.exe');
