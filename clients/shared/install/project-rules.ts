import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../../hooks/platform/encoding.ts';
import { statOf } from '../../../hooks/platform/files.ts';
import { type Machine, repositoryRoot } from '../../../hooks/platform/machine.ts';
import type { FrontMatter } from '../../../rules/render.ts';
import { RULES_TITLE } from '../../../rules/text.ts';
import type { ProjectRules } from '../../types.ts';
import { ruleBlock, ruleFile } from './artifacts.ts';

export const AGENTS = 'AGENTS.md';

/** Some client reads each of these only for as long as there is no AGENTS.md. */
const HIDDEN_BY_AGENTS = ['CLAUDE.md', 'AGENT.md', 'GEMINI.md', '.junie/guidelines.md', '.cursorrules'];

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() === true;
}

export function hasRules(path: string): boolean {
  return isFile(path) && new RegExp(`^${RULES_TITLE}\\r?$`, 'm').test(readText(path) ?? '');
}

export function firstPresent(root: string, names: readonly string[]): string | undefined {
  return names.find((name) => isFile(join(root, name)));
}

/** Those of the files that `names` gives in the working folder's repository that have the rules. */
export function repositoryRuleFiles({ cwd }: Machine, names: (root: string) => (string | undefined)[]): string[] {
  const root = repositoryRoot(cwd) ?? cwd;
  return names(root)
    .flatMap((name) => (name ? [join(root, name)] : []))
    .filter(hasRules);
}

/** A rule file of tersel's own. `path` is a function where it depends on what the repository has. */
export function ownRules(
  path: string | ((root: string) => string),
  frontMatter: FrontMatter = {},
  alsoReads: string[] = [],
): ProjectRules {
  return {
    file: (target) => ruleFile(target, typeof path === 'string' ? path : path(target.root), frontMatter),
    alsoReads: () => alsoReads,
  };
}

function newAgentsFile(root: string): string {
  const hidden = HIDDEN_BY_AGENTS.find((name) => existsSync(join(root, name)));
  if (!hidden) return AGENTS;
  throw new Error(
    `a new ${join(root, AGENTS)} would hide your ${hidden} from clients that fall back to it. Make ${AGENTS} yourself, as a copy of it or a link to it, and run again.`,
  );
}

/** For a client that loads only the first of `names` that exists: a block in that one, or else in a new AGENTS.md. */
export function blockInFirst(...names: string[]): ProjectRules {
  return { file: (target) => ruleBlock(target, firstPresent(target.root, names) ?? newAgentsFile(target.root)) };
}
