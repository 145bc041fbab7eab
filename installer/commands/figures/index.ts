import type { Subcommand } from '../../command.ts';
import { stats } from './stats.ts';

export const FIGURE_COMMANDS: readonly Subcommand[] = [stats];
