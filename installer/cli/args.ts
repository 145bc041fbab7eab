import type { Flag, Subcommand } from './command.ts';
import { UsageError, unknown } from './errors.ts';

export const GLOBAL_FLAGS: Record<string, Flag> = {
  json: { about: 'Print the result as JSON' },
  'no-color': { about: 'Print without colour (so does NO_COLOR)' },
  version: { about: 'Print the version', short: 'v' },
  help: { about: 'Print this help', short: 'h' },
};

/** These flags are aliases of subcommands. */
export const SELECTOR_FLAGS: Record<string, { selects: string; short?: string }> = {
  list: { selects: 'clients' },
  update: { selects: 'update' },
  uninstall: { short: 'u', selects: 'uninstall' },
  stats: { selects: 'stats' },
};

interface Parsed {
  subcommand: Subcommand;
  /** Whether the subcommand was asked for, rather than being the default. */
  named: boolean;
  flags: Map<string, string[]>;
  operands: string[];
}

/** A negative number is not a flag, and neither is a quoted phrase such as "-x is not allowed". */
const FLAG_LIKE = /^-(?!\d)[^\s=]+(?:=|$)/;

function subcommandNamed(subcommands: readonly Subcommand[], name: string | undefined): Subcommand | undefined {
  return subcommands.find((one) => one.name === name || one.aliases?.some((alias) => alias === name));
}

export function findSubcommand(subcommands: readonly Subcommand[], name: string): Subcommand {
  const found = subcommandNamed(subcommands, name);
  if (found) return found;
  const names = subcommands.map((one) => one.name);
  throw unknown('command', name, [...names, '--version'], 'tersel help all');
}

/** Once a subcommand is named, only a flag that it takes is suggested. */
function unknownFlag(typed: string, named: Subcommand | undefined, every: Record<string, Flag>): UsageError {
  const spellings = Object.keys(named ? { ...named.flags, ...GLOBAL_FLAGS } : every).map((one) => `--${one}`);
  return unknown('flag', typed, spellings, `tersel help ${named?.name ?? 'all'}`);
}

function readFlags(argv: readonly string[], subcommands: readonly Subcommand[]): Pick<Parsed, 'flags' | 'operands'> {
  const everyFlag = Object.assign({}, ...subcommands.map((one) => one.flags), SELECTOR_FLAGS, GLOBAL_FLAGS);
  const flags = new Map<string, string[]>();
  const operands: string[] = [];
  const rest = [...argv];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    // The flags of the subcommand that is named so far, or else of the default one, win over others of the same name.
    const selected = [...flags.keys()].map((name) => SELECTOR_FLAGS[name]?.selects).find(Boolean);
    const current = subcommandNamed(subcommands, operands[0] ?? selected) ?? subcommands[0];
    const known: Record<string, Flag> = { ...(current?.freeText ? GLOBAL_FLAGS : everyFlag), ...current?.flags };
    const [typed = '', inline] = word.split(/=(.*)/s);
    const [name, flag] =
      Object.entries(known).find(([one, { short }]) => typed === `--${one}` || (short && typed === `-${short}`)) ?? [];
    if (word === '--') operands.push(...rest.splice(0));
    else if (name && flag) {
      const takesNextWord = flag.value && inline === undefined && !rest[0]?.startsWith('--');
      const value = takesNextWord ? rest.shift() : inline;
      if (flag.value && !value) throw new UsageError(`--${name} needs a value: --${name} ${flag.value}`);
      if (!flag.value && value !== undefined) throw new UsageError(`--${name} takes no value.`);
      flags.set(name, [...(flags.get(name) ?? []), value ?? '']);
    } else if (current?.freeText || !FLAG_LIKE.test(word)) operands.push(word);
    else throw unknownFlag(typed, subcommandNamed(subcommands, operands[0]), known);
  }
  return { flags, operands };
}

/** The first of `subcommands` is the default. */
export function parseArgs(argv: readonly string[], subcommands: readonly [Subcommand, ...Subcommand[]]): Parsed {
  const find = (name: string): Subcommand => findSubcommand(subcommands, name);
  const { flags, operands } = readFlags(argv, subcommands);
  const own = subcommandNamed(subcommands, operands[0])?.flags ?? {};
  const selected = [...flags.keys()].flatMap((name) => (name in own ? [] : (SELECTOR_FLAGS[name]?.selects ?? [])));
  // After a flag such as --uninstall, a word that names no subcommand is an operand.
  const words = selected.length > 0 && !subcommandNamed(subcommands, operands[0]) ? [] : operands.splice(0, 1);
  const asked = [...new Set([...words, ...selected].map(find))];
  if (asked.length > 1) throw new UsageError(`${asked.map((one) => one.name).join(' and ')} cannot be combined.`);
  const subcommand = asked[0] ?? subcommands[0];
  const stray = [...flags.keys()].find(
    (name) => !(name in subcommand.flags || name in SELECTOR_FLAGS || name in GLOBAL_FLAGS),
  );
  if (stray) {
    const takers = subcommands.filter((one) => stray in one.flags).map((one) => one.name);
    throw new UsageError(`--${stray} does not go with ${subcommand.name}. It is for: ${takers.join(', ')}.`);
  }
  const extra = operands[subcommand.maxOperands ?? (subcommand.operands ? Number.POSITIVE_INFINITY : 0)];
  if (extra !== undefined) throw new UsageError(`unexpected "${extra}". See: tersel ${subcommand.name} --help`);
  return { subcommand, named: asked.length > 0, flags, operands };
}
