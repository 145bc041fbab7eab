import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { UNANSWERED } from '../../rules/commands.ts';
import { SHARED_SKILLS } from '../shared/context/sources.ts';
import { commandFiles, ownFile, ruleBlock, skillText } from '../shared/install/artifacts.ts';
import { hookEntries, promptProbes } from '../shared/install/claude-style.ts';
import { AGENTS, blockInFirst } from '../shared/install/project-rules.ts';
import type { Artifact, Client, OwnFile, Target } from '../types.ts';
import { awaitingApproval, withoutApprovals } from './approvals.ts';
import { DIRECT_TOOLS, directTools, keysInConfig, mcpEntries, optIn, problems, scriptWait } from './config.ts';
import { isContextLimited, WHOLE_CONTEXT } from './context-limit.ts';
import { dialect } from './dialect.ts';
import { codexHome, OVERRIDE } from './home.ts';
import { transcripts } from './transcript.ts';

/** The user's approval is tied to a hook entry's text and position, so this must not follow the table of tools. */
const TOOL_MATCHER = '^(Bash|apply_patch|mcp__.*)$';

/** Changing an entry would void its approval, and `codex exec` would then skip the hook without a word. */
function hooks(target: Target): Artifact[] {
  const { root } = target;
  const isFixed = isContextLimited(root) && !awaitingApproval(root, keysInConfig(root)).includes('UserPromptSubmit');
  return hookEntries(target, join(root, 'hooks.json'), TOOL_MATCHER, isFixed ? {} : WHOLE_CONTEXT);
}

/** tersel's own skill is known by its text, or by the name and description that it starts with. */
function isUsers({ path, content }: OwnFile): boolean {
  const text = readText(path);
  return text !== undefined && !text.includes(UNANSWERED) && !text.startsWith(content.split('\n', 3).join('\n'));
}

/** In Codex's own folder, since other clients load `~/.agents/skills` too. The policy keeps a skill out of the prompt. */
function skills({ root }: Target): Artifact[] {
  return commandFiles((name) => join(root, 'skills', name, 'SKILL.md'), skillText).flatMap((skill) => {
    const policy = ownFile(join(skill.path, '../agents/openai.yaml'), 'policy:\n  allow_implicit_invocation: false\n');
    return isUsers(skill) ? [skill] : [skill, policy];
  });
}

export const codex: Client = {
  id: 'codex',
  name: 'Codex CLI',
  detect: { commands: ['codex'], extensions: ['openai.chatgpt'] },
  home: codexHome,
  artifacts: (target) => [
    // An override file with any text in it replaces the AGENTS.md beside it.
    ruleBlock(target, readText(join(target.root, OVERRIDE))?.trim() ? OVERRIDE : AGENTS),
    ...hooks(target),
    ...skills(target),
    ...mcpEntries(target),
    ...scriptWait(target),
    ...(target.options.includes(DIRECT_TOOLS) ? [directTools(target)] : []),
  ],
  traces: ({ root }) => [{ path: join(root, 'config.toml'), remove: (text) => withoutApprovals(root, text) }],
  project: blockInFirst(OVERRIDE, AGENTS),
  reasons: {
    'features.code_mode.direct_only_tool_namespaces': 'so that these tools are called directly',
    'features.code_mode.default_exec_yield_time_ms': 'so that a script can wait for a long command',
  },
  options: { [DIRECT_TOOLS]: 'Have Codex call tools directly, not from scripts, so that their output can shrink' },
  optIn,
  loads: {
    memory: ['$/AGENTS.override.md|AGENTS.md', '+/AGENTS.override.md|AGENTS.md'],
    skills: ['$/skills/', ...SHARED_SKILLS],
    maxBytes: 32_768,
  },
  dialect,
  transcripts,
  tested: 'real client',
  versions: [{ package: '@openai/codex', from: '0.177.3', to: '0.177.4' }],
  next: `Start Codex and approve tersel's hooks when it says "Hooks need review": until then only the rules apply.`,
  silentWhen: 'until you have approved the hooks at "Hooks need review"',
  probes: (target) => promptProbes(target, join(target.root, 'hooks.json')),
  problems,
};
