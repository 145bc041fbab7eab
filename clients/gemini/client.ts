import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED_SKILLS } from '../shared/context/sources.ts';
import { ruleBlock } from '../shared/install/artifacts.ts';
import { promptProbes } from '../shared/install/claude-style.ts';
import { outputHookProblems } from '../shared/install/inspect.ts';
import { hookLine } from '../shared/install/quote.ts';
import { jsonTrace } from '../shared/install/traces.ts';
import type { Client } from '../types.ts';
import { dialect } from './dialect.ts';
import { extensionFiles } from './extension.ts';
import { EXTENSION, geminiHome, INSTALLED_RULES } from './home.ts';
import { transcripts } from './transcript.ts';

const HOOKS_FILE = `${EXTENSION}/hooks/hooks.json`;

export const gemini: Client = {
  id: 'gemini',
  name: 'Gemini CLI',
  detect: { commands: ['gemini'] },
  home: geminiHome,
  // The rules are the extension's, not in the global GEMINI.md, which Antigravity reads too.
  artifacts: (target) =>
    extensionFiles(
      { ...target, root: join(target.root, EXTENSION) },
      INSTALLED_RULES,
      hookLine(target.machine.platform, target.hook),
    ),
  traces: ({ root }) =>
    ['extensions/extension-enablement.json', 'mcp-server-enablement.json'].map((name) => jsonTrace(join(root, name))),
  project: { file: (target) => ruleBlock(target, 'GEMINI.md') },
  loads: {
    memory: ['$/GEMINI.md', '+/GEMINI.md'],
    rules: ['$/extensions/tersel/GEMINI.md'],
    skills: ['$/skills/', '$/extensions/tersel/skills/', './.gemini/skills/', ...SHARED_SKILLS],
    imports: true,
  },
  dialect,
  transcripts,
  tested: 'real client',
  versions: [{ package: '@google/gemini-cli', from: '0.72.0', to: '0.72.0' }],
  next: 'Restart Gemini CLI. Its hooks run in folders that you trust. /toggle switches tersel off and on.',
  skip: (root) =>
    existsSync(join(root, EXTENSION, '.gemini-extension-install.json'))
      ? 'Gemini CLI installed the extension itself. "gemini extensions update tersel" upgrades it.'
      : undefined,
  silentWhen: 'in a folder that you have not trusted, and while the extension is disabled',
  probes: (target) => promptProbes(target, join(target.root, HOOKS_FILE), 'BeforeAgent'),
  problems: (target) =>
    outputHookProblems(target, {
      event: 'AfterTool',
      own: join(target.root, HOOKS_FILE),
      others: [join(target.root, 'settings.json'), join(target.machine.cwd, '.gemini/settings.json')],
      replaces: /tailToolCallRequest|["']deny["']/,
    }),
};
