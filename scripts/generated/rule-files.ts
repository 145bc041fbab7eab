import { basename, join } from 'node:path';
import { CLIENTS } from '../../clients/registry.ts';
import type { Target } from '../../clients/types.ts';
import { setBlock } from '../../installer/edits/block.ts';
import { RULES } from '../../rules/text.ts';

export const RULE_FILES = join('rules', 'generated');

/** A machine with nothing on it, so that the result does not depend on this one. */
const NOWHERE = join('/', 'nowhere');
const TARGET: Target = {
  machine: { env: {}, platform: 'linux', home: NOWHERE, cwd: NOWHERE },
  root: NOWHERE,
  rules: RULES,
  version: '0.0.0',
  hook: ['hook'],
  asset: () => '',
};

/** The rule text, and each client's rule file as the installer writes it, for review and for copying by hand. */
export function ruleFiles(): [string, string][] {
  const ofClients = CLIENTS.flatMap(({ id, artifacts }) =>
    artifacts(TARGET).flatMap((one): [string, string][] => {
      if (!('content' in one) || !one.content.includes(RULES)) return [];
      return [
        [join(RULE_FILES, id, basename(one.path)), one.kind === 'block' ? setBlock('', one.content) : one.content],
      ];
    }),
  );
  return [[join(RULE_FILES, 'rules.md'), RULES], ...ofClients];
}
