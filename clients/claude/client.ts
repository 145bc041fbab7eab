import { join } from 'node:path';
import { valueAt } from '../../hooks/values.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { NO_PATHS } from '../shared/context/sources.ts';
import { ruleFile } from '../shared/install/artifacts.ts';
import { editCommand, outputHookProblems, readJson } from '../shared/install/inspect.ts';
import { STATUS_LINE_OPTION, statusLineIn } from '../shared/install/status-slot.ts';
import { jsonTrace, OWN_NAMES } from '../shared/install/traces.ts';
import type { Artifact, Client, Probe, Problem, Target } from '../types.ts';
import { dialect } from './dialect.ts';
import { claudeHome, memoryFiles, PROJECT_RULES, stateFile } from './home.ts';
import { commandsIn, pluginFiles } from './plugin.ts';
import { findPolicy } from './policies.ts';
import { updateRecentCalls } from './transcript/recent-calls.ts';
import { transcripts } from './transcript/transcript.ts';

/** A plugin in the skills folder loads by itself, with no entry in the user's settings. */
const PLUGIN = 'skills/tersel';
const HOOKS_FILE = `${PLUGIN}/hooks/hooks.json`;

/** In seconds. Otherwise the status line is redrawn only after a reply, and misses a switch or a cache gone cold. */
const REDRAW = { refreshInterval: 10 };

/** What an install has not read of the transcripts by then is left to the hooks. */
const MAX_READING_MS = 30_000;

function plugin(target: Target): Artifact[] {
  const root = join(target.root, PLUGIN);
  const litter = ['.claude-plugin/types', 'tsconfig.json'].map(
    (name): Artifact => ({ kind: 'litter', path: join(root, name) }),
  );
  const data: Artifact = { kind: 'litter', path: join(target.root, 'plugins/data/tersel-skills-dir') };
  return [...pluginFiles({ ...target, root }, JSON.stringify(target.hook)), ...litter, data];
}

/** Without this the client loses the real end of a failure beyond 30,000 characters. The model gets no more text. */
function outputWindow({ root, machine }: Target): Artifact[] {
  const name = 'BASH_MAX_OUTPUT_LENGTH';
  // Claude Code exports its settings to the shell, so the value that tersel set is not taken for the user's.
  if (![undefined, '150000'].includes(machine.env[name])) return [];
  return [{ kind: 'property', path: join(root, 'settings.json'), keys: ['env', name], value: '150000', strict: true }];
}

const traces: Client['traces'] = ({ machine, root }) => {
  const state = root === claudeHome(machine) ? stateFile(machine) : join(root, '.claude.json');
  const names = ['tersel@skills-dir', ...OWN_NAMES];
  return [
    jsonTrace(join(root, 'settings.json'), ['enabledPlugins'], names),
    jsonTrace(state, ['pluginUsage', 'skillUsage'], names),
  ];
};

function probes({ root }: Target): Probe[] {
  const groups = valueAt(readJson(join(root, HOOKS_FILE)), ['hooks', 'SessionStart']) ?? [];
  const input = { hook_event_name: 'SessionStart', source: 'startup', session_id: 'doctor' };
  return (groups as { hooks: { command: string; args?: string[] }[] }[])
    .flatMap(({ hooks }) => hooks)
    .map(({ command, args = [] }) => ({ argv: [command, ...args], input, expect: RULES_TITLE }));
}

function problems(target: Target): Problem[] {
  const settings = join(target.root, 'settings.json');
  const project = ['settings.json', 'settings.local.json'].map((name) => join(target.machine.cwd, '.claude', name));
  const message = `disableAllHooks is set in ${settings}, so no hook runs. Remove it.`;
  const disabled: Problem[] =
    readJson(settings).disableAllHooks === true ? [{ level: 'fail', message, fix: editCommand(settings) }] : [];
  const hooks = { event: 'PostToolUse', own: join(target.root, HOOKS_FILE), others: [settings, ...project] };
  return [...disabled, ...outputHookProblems(target, { ...hooks, replaces: /updated(?:MCP)?ToolOutput/ })];
}

/** Claude Code puts the variables in its settings into its own environment. */
function canDeferTools({ root, machine }: Target): boolean {
  const settings = readJson(join(root, 'settings.json'));
  const variable = (name: string): string => String(valueAt(settings, ['env', name]) ?? machine.env[name]);
  return (
    !/^(?:false$|auto)/.test(variable('ENABLE_TOOL_SEARCH')) &&
    variable('CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS') !== '1'
  );
}

export const claude: Client = {
  id: 'claude',
  name: 'Claude Code',
  home: claudeHome,
  detect: { commands: ['claude'], extensions: ['anthropic.claude-code'] },
  // A plugin's own command would be `/tersel:toggle`, so the short name needs a file among the user's commands.
  artifacts: (target) => [
    ...plugin(target),
    ...commandsIn(target.root),
    ...outputWindow(target),
    ...statusLineIn(target, REDRAW),
  ],
  traces,
  reasons: { 'env.BASH_MAX_OUTPUT_LENGTH': 'so that tersel sees the end of long output' },
  options: STATUS_LINE_OPTION,
  project: { file: (target) => ruleFile(target, PROJECT_RULES), alsoReads: memoryFiles },
  loads: {
    memory: ['$/CLAUDE.md', '^/CLAUDE.md', '^/.claude/CLAUDE.md', '^/CLAUDE.local.md'],
    rules: ['$/rules/', './.claude/rules/'],
    always: NO_PATHS,
    skills: ['$/skills/', './.claude/skills/'],
    imports: true,
  },
  dialect,
  transcripts,
  tested: 'real client',
  versions: [{ package: '@anthropic-ai/claude-code', from: '2.1.358', to: '2.1.358' }],
  prepare: (machine, root) => updateRecentCalls(machine, root, MAX_READING_MS),
  next: 'Restart Claude Code. /toggle switches tersel off and on.',
  canDeferTools,
  findPolicy,
  silentWhen: 'when it is run with --bare or --safe-mode',
  probes,
  problems,
};
