import { basename, join } from 'node:path';
import { CLIENTS } from '../../clients/registry.ts';
import { setBlock } from '../../installer/install/edits/block.ts';
import { forTeam, RULES } from '../../rules/text.ts';
import { BLANK_TARGET } from './target.ts';

export const RULE_FILES = join('rules', 'generated');

/** A team's rules, and each client's file as `--project` writes it, for review and for copying by hand. */
export function ruleFiles(): [string, string][] {
  const rules = forTeam(RULES);
  const ofClients = CLIENTS.flatMap(({ id, project }): [string, string][] => {
    const { kind, path, content } = project.file({ ...BLANK_TARGET, rules });
    // Without front matter, a client's file is the plain text or the block.
    return kind === 'block' || content === rules ? [] : [[join(RULE_FILES, id, basename(path)), content]];
  });
  return [[join(RULE_FILES, 'rules.md'), rules], [join(RULE_FILES, 'block.md'), setBlock('', rules)], ...ofClients];
}
