import type { Subcommand } from '../../command.ts';
import { cat } from './cat.ts';
import { decode } from './decode.ts';
import { ls } from './ls.ts';
import { outlineCommand } from './outline.ts';
import { reduce } from './reduce.ts';
import { reduceJson } from './reduce-json.ts';
import { trust } from './trust.ts';
import { verify } from './verify.ts';
import { wrap } from './wrap.ts';

export const OUTPUT_COMMANDS: readonly Subcommand[] = [
  reduce,
  reduceJson,
  wrap,
  decode,
  ls,
  cat,
  outlineCommand,
  verify,
  trust,
];
