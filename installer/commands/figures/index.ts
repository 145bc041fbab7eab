import type { Subcommand } from '../../command.ts';
import { benchmark } from './benchmark.ts';
import { calibrate } from './calibrate.ts';
import { discover } from './discover.ts';
import { replay } from './replay.ts';
import { stats } from './stats.ts';

export const FIGURE_COMMANDS: readonly Subcommand[] = [stats, replay, discover, calibrate, benchmark];
