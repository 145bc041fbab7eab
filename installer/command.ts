import type { Machine } from '../hooks/state/machine.ts';
import type { Terminal } from './terminal.ts';

export interface Flag {
  about: string;
  /** The placeholder of its value, if it takes one. */
  value?: string;
  short?: string;
  /** The flag is another way to name a subcommand. */
  selects?: string;
}

export interface Invocation {
  machine: Machine;
  terminal: Terminal;
  operands: string[];
  has: (flag: string) => boolean;
  /** Every value given for a flag. */
  values: (flag: string) => string[];
}

export interface Subcommand {
  name: string;
  aliases?: string[];
  about: string;
  /** The operands, as shown in the help. Without it the subcommand takes none. */
  operands?: string;
  maxOperands?: number;
  flags: Record<string, Flag>;
  example: string;
  /** Returns the exit status. */
  run: (invocation: Invocation) => number | Promise<number>;
}
