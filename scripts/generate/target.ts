import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../clients/types.ts';
import { version } from '../../package.json';
import { RULES } from '../../rules/text.ts';

const NOWHERE = join('/', 'nowhere');

/** A machine with nothing on it, so that what is generated does not depend on this one. */
export const BLANK_TARGET: Target = {
  machine: { env: {}, platform: 'linux', home: NOWHERE, cwd: NOWHERE },
  root: NOWHERE,
  rules: RULES,
  version,
  hook: ['hook'],
  asset: (name) => readFileSync(join('dist', name), 'utf8'),
  options: [],
  holdsRules: () => false,
  isClientAtLeast: () => undefined,
};
