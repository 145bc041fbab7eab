import type { Subcommand } from '../../command.ts';
import { forget, list } from './list.ts';
import { mcp, protocol } from './mcp.ts';
import { merge, undo } from './merge.ts';
import { pack } from './pack.ts';
import { map, range, read, unpack } from './read.ts';
import { search } from './search.ts';

export const HISTORY_COMMANDS: readonly Subcommand[] = [
  pack,
  list,
  read,
  map,
  search,
  range,
  unpack,
  merge,
  undo,
  forget,
  mcp,
  protocol,
];
