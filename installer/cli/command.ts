import type { Machine } from '../../hooks/platform/machine.ts';
import { UsageError } from './errors.ts';
import type { Terminal } from './terminal.ts';

export interface Flag {
  about: string;
  /** The placeholder of its value, if it takes one. */
  value?: string;
  /** The values that a shell offers for it. */
  choices?: readonly string[];
  short?: string;
}

export interface Invocation {
  machine: Machine;
  terminal: Terminal;
  operands: string[];
  has: (flag: string) => boolean;
  /** Every value given for a flag. */
  values: (flag: string) => string[];
  /** The last of them. */
  value: (flag: string) => string | undefined;
  /** What the user types to start this build. */
  program: string;
}

export interface Subcommand {
  name: string;
  /** These run it too, but the help and the completions give only its name. */
  aliases?: string[];
  about: string;
  /** The operands, as shown in the help. Without it the subcommand takes none. */
  operands?: string;
  maxOperands?: number;
  /** The operands that a shell offers, in place of file names. */
  choices?: readonly string[];
  /** Its operands are any text, so a word with a dash in front is one of them unless it is one of its flags. */
  freeText?: boolean;
  flags: Record<string, Flag>;
  example: string;
  /** Returns the exit status. */
  run: (invocation: Invocation) => number | Promise<number>;
}

/** Subcommands that the help lists together. */
export interface Group {
  title: string;
  subcommands: readonly Subcommand[];
}

export function operand({ operands }: Invocation, at: number, what: string): string {
  const value = operands[at];
  if (!value?.trim()) throw new UsageError(`give ${what}.`);
  return value;
}

export function countFlag(invocation: Invocation, flag: string, fallback: number): number {
  const value = invocation.value(flag) ?? String(fallback);
  if (!/^[1-9]\d*$/.test(value)) throw new UsageError(`--${flag} is "${value}". Give a whole number from 1.`);
  return Number(value);
}

export function wholeNumber(invocation: Invocation, flag: string): number | undefined {
  const value = invocation.value(flag);
  if (value !== undefined && !/^\d{1,15}$/.test(value))
    throw new UsageError(`--${flag} takes a whole number, not "${value}".`);
  return value === undefined ? undefined : Number(value);
}
