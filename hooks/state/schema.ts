import { DEFAULT_OPTIONS } from '../compress/options.ts';

interface Kind<T> {
  /** What a right value looks like, for error messages. */
  expects: string;
  /** Takes a JSON value or an environment variable's text; `undefined` refuses it. */
  read: (value: unknown) => T | undefined;
}

export interface Setting<T> extends Kind<T> {
  env: string;
  default: T;
  about: string;
  /** A cloned repository is untrusted, so its settings file cannot set this. */
  userOnly?: true;
}

const flag: Kind<boolean> = {
  expects: 'true or false',
  read: (value) => {
    const word = String(value).toLowerCase();
    if (['true', '1', 'on', 'yes'].includes(word)) return true;
    return ['false', '0', 'off', 'no'].includes(word) ? false : undefined;
  },
};

export type Mode = 'on' | 'off';

const mode: Kind<Mode> = {
  expects: '"on" or "off"',
  read: (value) => (flag.read(value) === undefined ? undefined : flag.read(value) ? 'on' : 'off'),
};

const count = (least: number): Kind<number> => ({
  expects: `a whole number of ${least} or more`,
  read: (value) => (/^\d{1,15}$/.test(String(value)) && Number(value) >= least ? Number(value) : undefined),
});

const list: Kind<string[]> = {
  expects: 'a list of strings',
  read: (value) => {
    const items: unknown = typeof value === 'string' ? value.split(',') : value;
    if (!Array.isArray(items) || items.some((item) => typeof item !== 'string')) return undefined;
    return items.map((item: string) => item.trim()).filter(Boolean);
  },
};

const amount: Kind<number> = {
  expects: 'a number of 0 or more, such as 3.75',
  read: (value) => (/^\d{1,9}(?:\.\d+)?$/.test(String(value)) ? Number(value) : undefined),
};

const text: Kind<string> = { expects: 'a string', read: (value) => (typeof value === 'string' ? value : undefined) };

function setting<T>(kind: Kind<T>, env: string, fallback: T, about: string): Setting<T> {
  return { ...kind, env: `TERSEL_${env}`, default: fallback, about };
}

const userOnly = <T>(one: Setting<T>): Setting<T> => ({ ...one, userOnly: true });

const defaults = DEFAULT_OPTIONS;

/** Every setting. A dot in a key is a nested object in the file. */
export const SCHEMA = {
  defaultMode: setting(
    mode,
    'DEFAULT_MODE',
    'on',
    'Whether tersel is on in a conversation that has not been switched.',
  ),
  'compress.enabled': setting(flag, 'COMPRESS', true, 'Shrink tool output at all.'),
  'compress.scrub': setting(
    flag,
    'COMPRESS_SCRUB',
    defaults.scrub,
    'Remove terminal codes, overwritten progress lines, trailing space, and blank and repeated runs.',
  ),
  'compress.dedup': setting(
    flag,
    'COMPRESS_DEDUP',
    defaults.dedup,
    'Point to output that is still in context instead of repeating it.',
  ),
  'compress.spill': setting(
    flag,
    'COMPRESS_SPILL',
    true,
    'Save the original before dropping anything. When off, no output is written to disk and cuts cannot be recovered.',
  ),
  'compress.maxChars': setting(
    count(200),
    'COMPRESS_MAX_CHARS',
    defaults.maxChars,
    'The budget, in characters, above which lines are cut.',
  ),
  'compress.headLines': setting(
    count(0),
    'COMPRESS_HEAD_LINES',
    defaults.headLines,
    'Lines kept from the start of an output that is cut.',
  ),
  'compress.tailLines': setting(
    count(0),
    'COMPRESS_TAIL_LINES',
    defaults.tailLines,
    'Lines kept from the end of an output that is cut.',
  ),
  'compress.tools': setting(
    list,
    'COMPRESS_TOOLS',
    defaults.tools,
    'The tools to act on: kinds, or tool names with `*` as a wildcard. Read and edit tools are never changed.',
  ),
  'compress.bypass': setting(
    list,
    'COMPRESS_BYPASS',
    defaults.bypass,
    'Commands and tools whose output is never changed: a program with its subcommand (`git diff`), or a pattern with `*`.',
  ),
  'compress.lossless': setting(
    flag,
    'COMPRESS_LOSSLESS',
    defaults.lossless,
    'Only restate output more densely, and drop nothing.',
  ),
  'compress.abbreviateKeys': setting(
    flag,
    'COMPRESS_ABBREVIATE_KEYS',
    defaults.abbreviateKeys,
    'Allow the JSON form that shortens keys and gives a legend.',
  ),
  'spill.maxDays': userOnly(setting(count(1), 'SPILL_MAX_DAYS', 7, 'Days that a saved original is kept.')),
  'spill.maxMegabytes': userOnly(
    setting(count(1), 'SPILL_MAX_MEGABYTES', 256, 'Total size of saved originals above which the oldest expire.'),
  ),
  'history.maxDays': userOnly(
    setting(
      count(1),
      'HISTORY_MAX_DAYS',
      30,
      'Days that an automatic pack is kept. Packs made by hand stay until removed.',
    ),
  ),
  'history.judge': userOnly(
    setting(text, 'HISTORY_JUDGE', '', 'A shell command that can veto a merge or a trim. Empty means none.'),
  ),
  'mcp.fetch': userOnly(setting(flag, 'MCP_FETCH', false, 'Offer the `fetch` tool in `tersel mcp`.')),
  'prices.input': setting(
    amount,
    'PRICES_INPUT',
    3,
    'Dollars for a million input tokens, for the estimate in `stats`.',
  ),
  'prices.cacheWrite': setting(
    amount,
    'PRICES_CACHE_WRITE',
    1.25,
    'The price of a token written to the cache, as a multiple of the input price.',
  ),
  'prices.cacheRead': setting(
    amount,
    'PRICES_CACHE_READ',
    0.1,
    'The price of a token read from the cache, as a multiple of the input price.',
  ),
};

export type SettingKey = keyof typeof SCHEMA;
export type Settings = { [Key in SettingKey]: (typeof SCHEMA)[Key]['default'] };

export const SETTINGS_VERSION = 1;
