import type { Subcommand } from './command.ts';
import { clients } from './commands/clients.ts';
import { completions } from './commands/completions.ts';
import { doctor } from './commands/doctor.ts';
import { FIGURE_COMMANDS } from './commands/figures/index.ts';
import { HISTORY_COMMANDS } from './commands/history/index.ts';
import { install } from './commands/install.ts';
import { OUTPUT_COMMANDS } from './commands/output/index.ts';
import { STEERING_COMMANDS } from './commands/steering/index.ts';
import { uninstall } from './commands/uninstall.ts';
import { update } from './commands/update.ts';

/** In the order of the help. The first runs when none is named. */
export const SUBCOMMANDS: readonly [Subcommand, ...Subcommand[]] = [
  install,
  update,
  uninstall,
  clients,
  doctor,
  ...FIGURE_COMMANDS,
  ...STEERING_COMMANDS,
  ...OUTPUT_COMMANDS,
  ...HISTORY_COMMANDS,
  completions(() => SUBCOMMANDS),
];
