import { join } from 'node:path';
import { pathsIn } from '../../hooks/platform/files.ts';
import { copilot, userInstructions } from '../copilot/client.ts';
import { EVERY_FILE, SHARED_SKILLS } from '../shared/context/sources.ts';
import { commandFiles, jsonFile, mcpServer, skillText } from '../shared/install/artifacts.ts';
import { outputHookProblems, SAMPLE_PROMPT, shellProbes } from '../shared/install/inspect.ts';
import { hookLine } from '../shared/install/quote.ts';
import { STATUS_LINE_OPTION, statusLineIn } from '../shared/install/status-slot.ts';
import { jsonTrace } from '../shared/install/traces.ts';
import type { Client, OwnFile, Target } from '../types.ts';
import { dialect } from './dialect.ts';
import { copilotHome } from './home.ts';
import { transcripts } from './transcript.ts';

const HOOKS_FILE = 'hooks/tersel.json';
const EVENTS = ['subagentStart', 'userPromptSubmitted', 'preCompact', 'postToolUse', 'sessionEnd'];

/** A payload does not name its event, so the command does. */
function hooks({ root, machine: { platform }, hook }: Target): OwnFile {
  const shell = platform === 'win32' ? 'powershell' : 'bash';
  const entries = EVENTS.map((event) => [
    event,
    [{ type: 'command', [shell]: hookLine(platform, [...hook, event]), timeoutSec: 20 }],
  ]);
  return jsonFile(join(root, HOOKS_FILE), { version: 1, hooks: Object.fromEntries(entries) });
}

export const copilotCli: Client = {
  id: 'copilot-cli',
  name: 'GitHub Copilot CLI',
  detect: { commands: ['copilot'] },
  home: copilotHome,
  artifacts: (target) => [
    userInstructions(target),
    hooks(target),
    {
      kind: 'property',
      path: join(target.root, 'mcp-config.json'),
      keys: ['mcpServers', 'tersel'],
      value: { type: 'local', ...mcpServer(target), tools: ['*'] },
    },
    ...commandFiles((name) => join(target.root, 'skills', name, 'SKILL.md'), skillText),
    ...statusLineIn(target),
  ],
  traces: ({ root }) => [jsonTrace(join(root, 'settings.json'), ['disabledMcpServers', 'disabledSkills'])],
  options: STATUS_LINE_OPTION,
  project: copilot.project,
  loads: {
    memory: [
      '$/copilot-instructions.md',
      './.github/copilot-instructions.md',
      './AGENTS.md',
      './CLAUDE.md',
      './GEMINI.md',
    ],
    rules: ['$/instructions/', './.github/instructions/'],
    always: EVERY_FILE,
    skills: ['$/skills/', './.github/skills/', ...SHARED_SKILLS],
  },
  dialect,
  transcripts,
  tested: 'real client',
  versions: [{ package: '@github/copilot', from: '1.0.102', to: '1.0.102' }],
  next: 'Restart Copilot CLI. /toggle switches tersel off and on.',
  probes: (target) =>
    shellProbes(target, join(target.root, HOOKS_FILE), 'userPromptSubmitted', {
      sessionId: 'doctor',
      prompt: SAMPLE_PROMPT,
    }),
  problems: (target) =>
    outputHookProblems(target, {
      event: 'postToolUse',
      own: join(target.root, HOOKS_FILE),
      others: [join(target.root, 'hooks'), join(target.machine.cwd, '.github/hooks')].flatMap((folder) =>
        pathsIn(folder, '.json'),
      ),
      replaces: /modifiedResult/,
    }),
};
