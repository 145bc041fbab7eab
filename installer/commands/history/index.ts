import type { Subcommand } from '../../command.ts';

export const HISTORY_COMMANDS: readonly Subcommand[] = [];
