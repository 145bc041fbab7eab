import { GLOBAL_FLAGS } from '../args.ts';
import type { Flag, Subcommand } from '../command.ts';

/** What can be typed at a place: these words, or a file's name. */
export type Offer = readonly string[] | 'files';

export interface Option {
  long: string;
  short?: string;
  about: string;
  /** Absent when it takes no value. */
  value?: Offer;
}

export interface Command {
  /** The name, which is offered, and then its aliases, which are only recognised. */
  names: [string, ...string[]];
  about: string;
  options: Option[];
  operands: Offer;
}

/** The command line, in the terms that every shell needs. */
export interface Grammar {
  /** The options that are offered before a subcommand is named. */
  options: Option[];
  commands: Command[];
}

const PATH_LIKE = /file|path|folder|page|command|pack/;

function offerFor(placeholder = '', choices?: readonly string[]): Offer {
  return choices ?? (PATH_LIKE.test(placeholder) ? 'files' : []);
}

function optionsOf(flags?: Record<string, Flag>): Option[] {
  return Object.entries({ ...flags, ...GLOBAL_FLAGS }).map(([long, { short, about, value, choices }]) => ({
    long,
    short,
    about,
    value: value ? offerFor(value, choices) : undefined,
  }));
}

export function grammarOf(subcommands: readonly Subcommand[]): Grammar {
  return {
    options: optionsOf(subcommands[0]?.flags),
    commands: subcommands.map(({ name, aliases = [], about, flags, operands, choices }) => ({
      names: [name, ...aliases],
      about,
      options: optionsOf(flags),
      operands: offerFor(operands, choices),
    })),
  };
}
