import type { Subcommand } from '../../command.ts';

export const STEERING_COMMANDS: readonly Subcommand[] = [];
