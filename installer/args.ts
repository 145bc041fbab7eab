import type { Flag, Subcommand } from './command.ts';
import { UsageError, unknown } from './errors.ts';

export const GLOBAL_FLAGS: Record<string, Flag> = {
  json: { about: 'Print the result as JSON' },
  'no-color': { about: 'Print without colour (so does NO_COLOR)' },
  version: { about: 'Print the version', short: 'v' },
  help: { about: 'Print this help', short: 'h' },
};

export const SELECTOR_FLAGS: Record<string, Flag> = {
  list: { about: 'List the clients, and which are detected and installed', selects: 'clients' },
  update: { about: 'Same as "update"', selects: 'update' },
  uninstall: { about: 'Same as "uninstall"', short: 'u', selects: 'uninstall' },
  stats: { about: 'Same as "stats"', selects: 'stats' },
};

export interface Parsed {
  subcommand: Subcommand;
  /** Whether the subcommand was asked for, rather than being the default. */
  named: boolean;
  flags: Map<string, string[]>;
  operands: string[];
}

function readFlags(argv: readonly string[], known: Record<string, Flag>): Pick<Parsed, 'flags' | 'operands'> {
  const flags = new Map<string, string[]>();
  const operands: string[] = [];
  const rest = [...argv];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') operands.push(...rest.splice(0));
    else if (!/^-[^\d]/.test(word)) operands.push(word);
    else {
      const [typed = '', inline] = word.split(/=(.*)/s);
      const [name, flag] =
        Object.entries(known).find(([one, { short }]) => typed === `--${one}` || (short && typed === `-${short}`)) ??
        [];
      if (!name || !flag)
        throw unknown(
          'flag',
          typed,
          Object.keys(known).map((one) => `--${one}`),
        );
      const value = flag.value ? (inline ?? (rest[0]?.startsWith('--') ? undefined : rest.shift())) : inline;
      if (flag.value && !value) throw new UsageError(`--${name} needs a value: --${name} ${flag.value}`);
      if (!flag.value && value !== undefined) throw new UsageError(`--${name} takes no value.`);
      flags.set(name, [...(flags.get(name) ?? []), value ?? '']);
    }
  }
  return { flags, operands };
}

/** The first of `subcommands` is the default. */
export function parseArgs(argv: readonly string[], subcommands: readonly [Subcommand, ...Subcommand[]]): Parsed {
  const find = (name: string): Subcommand => {
    const found = subcommands.find((one) => one.name === name || one.aliases?.includes(name));
    if (!found)
      throw unknown(
        'command',
        name,
        subcommands.map((one) => one.name),
      );
    return found;
  };
  // The flags of a subcommand that stands first win over others of the same name.
  const own = subcommands.find((one) => one.name === argv[0])?.flags ?? {};
  const everyFlag = Object.assign({}, ...subcommands.map((one) => one.flags), SELECTOR_FLAGS, GLOBAL_FLAGS, own);
  const { flags, operands } = readFlags(argv, everyFlag);
  const selected = [...flags.keys()].flatMap((name) => (name in own ? [] : (SELECTOR_FLAGS[name]?.selects ?? [])));
  const asked = [...new Set([...operands.splice(0, 1), ...selected].map(find))];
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
