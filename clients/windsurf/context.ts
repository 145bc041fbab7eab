import { ALWAYS_ON, type ContextSources } from '../shared/context/sources.ts';

export const LOADS: ContextSources = {
  memory: [
    '~/.config/devin/AGENTS.md',
    '~/.codeium/windsurf/memories/global_rules.md',
    './AGENTS.md',
    './CLAUDE.md',
    './.windsurfrules',
  ],
  rules: ['./.windsurf/rules/', './.devin/rules/'],
  always: ALWAYS_ON,
  skills: ['./.devin/skills/'],
};
