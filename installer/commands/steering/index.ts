import type { Subcommand } from '../../command.ts';
import { compressMd } from './compress-md.ts';
import { config } from './config.ts';
import { context } from './context.ts';

export const STEERING_COMMANDS: readonly Subcommand[] = [config, context, compressMd];
