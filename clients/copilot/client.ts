import { join } from 'node:path';
import { EVERY_FILE } from '../shared/context/sources.ts';
import { ruleFile } from '../shared/install/artifacts.ts';
import { AGENTS, ownRules } from '../shared/install/project-rules.ts';
import type { Client, OwnFile, Target } from '../types.ts';
import { INSTRUCTIONS } from './instructions.ts';

const ALWAYS = { applyTo: '**' };

/** The editor and the CLI both read this file in Copilot's folder, and both read the project's. */
export const userInstructions = (target: Target): OwnFile => ruleFile(target, INSTRUCTIONS, ALWAYS);

export const copilot: Client = {
  id: 'copilot',
  name: 'GitHub Copilot in VS Code',
  detect: { commands: ['code', 'code-insiders'], extensions: ['github.copilot'] },
  project: ownRules(`.github/${INSTRUCTIONS}`, ALWAYS, [AGENTS, 'CLAUDE.md', '.github/copilot-instructions.md']),
  sharesUserFile: (target) => userInstructions({ ...target, root: join(target.machine.home, '.copilot') }),
  loads: {
    memory: ['~/.claude/CLAUDE.md', './.github/copilot-instructions.md', './AGENTS.md', './CLAUDE.md'],
    rules: ['~/.copilot/instructions/', './.github/instructions/'],
    always: EVERY_FILE,
  },
};
