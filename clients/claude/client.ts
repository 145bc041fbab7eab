import { join } from 'node:path';
import { readText } from '../../hooks/state/encoding.ts';
import { parseObject, valueAt } from '../../hooks/state/jsonc/parse.ts';
import { TOGGLE_COMMAND } from '../../rules/commands.ts';
import { withFrontMatter } from '../../rules/render.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { jsonFile, ownFile } from '../artifacts.ts';
import type { Artifact, Client, Probe, Target } from '../types.ts';
import { claudeHome } from './home.ts';
import { TOOL_MATCHER } from './shapes.ts';

/** A plugin in the skills folder loads by itself, with no entry in the user's settings. */
const PLUGIN = 'skills/tersel';
const HOOKS_FILE = `${PLUGIN}/hooks/hooks.json`;

function plugin({ root, version, hook, asset }: Target): Artifact[] {
  const [command, ...args] = hook;
  // Exec form: no shell, so nothing to quote.
  const hooks = [{ type: 'command', command, args, timeout: 20 }];
  const events = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PreCompact'].map((name) => [name, [{ hooks }]]);
  const manifest = {
    name: 'tersel',
    version,
    description: 'Terse rules and smaller tool output',
    author: { name: 'tersel' },
  };
  const files = [
    jsonFile(join(root, PLUGIN, '.claude-plugin/plugin.json'), manifest),
    ownFile(join(root, PLUGIN, 'hooks/module.js'), asset('claude-module.js')),
    ownFile(
      join(root, PLUGIN, 'hooks/module-command.js'),
      `export const hookCommand = () => ${JSON.stringify(hook)};\n`,
    ),
    jsonFile(join(root, HOOKS_FILE), {
      modules: ['./module.js'],
      hooks: { ...Object.fromEntries(events), PostToolUse: [{ matcher: TOOL_MATCHER, hooks }] },
    }),
  ];
  const litter = ['.claude-plugin/types', 'tsconfig.json'].map(
    (name): Artifact => ({ kind: 'litter', path: join(root, PLUGIN, name) }),
  );
  return [...files, ...litter];
}

/** A plugin's own command would be `/tersel:toggle`, so the short name needs a file among the user's commands. */
function toggle({ root }: Target): Artifact {
  const { name, description, hint, body } = TOGGLE_COMMAND;
  const content = withFrontMatter(
    { description, 'argument-hint': hint, 'disable-model-invocation': true },
    `${body}\n`,
  );
  const ifTaken = '/toggle stays your own command. Type "tersel off" or "tersel on" to switch.';
  return { ...ownFile(join(root, 'commands', `${name}.md`), content), ifTaken };
}

/** Without this the client loses the real end of a failure beyond 30,000 characters. The model gets no more text. */
function outputWindow({ root, machine }: Target): Artifact[] {
  const name = 'BASH_MAX_OUTPUT_LENGTH';
  // Claude Code exports its settings to the shell, so the value that tersel set is not taken for the user's.
  if (![undefined, '150000'].includes(machine.env[name])) return [];
  return [{ kind: 'property', path: join(root, 'settings.json'), keys: ['env', name], value: '150000', strict: true }];
}

function probes({ root }: Target): Probe[] {
  const path = join(root, HOOKS_FILE);
  const groups = valueAt(parseObject(path, readText(path) ?? ''), ['hooks', 'SessionStart']) ?? [];
  const input = { hook_event_name: 'SessionStart', source: 'startup', session_id: 'doctor' };
  return (groups as { hooks: { command: string; args?: string[] }[] }[])
    .flatMap(({ hooks }) => hooks)
    .map(({ command, args = [] }) => ({ argv: [command, ...args], input, expect: RULES_TITLE }));
}

export const claude: Client = {
  id: 'claude',
  name: 'Claude Code',
  home: claudeHome,
  detect: { commands: ['claude'], extensions: ['anthropic.claude-code'] },
  artifacts: (target) => [...plugin(target), toggle(target), ...outputWindow(target)],
  next: 'Restart Claude Code. /toggle switches tersel off and on.',
  probes,
};
