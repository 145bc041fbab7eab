import { FOCUSES, LANGS, PERSONAS } from '../../rules/style.ts';
import { DEFAULT_OPTIONS } from '../compress/options.ts';
import { earlierIn, either, fewer, type IsCareful, larger, later, looser, more, only } from './directions.ts';
import { choice, count, flag, type Kind, list, mode, price, sentences, text } from './kinds.ts';

export type { Mode } from './kinds.ts';

export interface Setting<T> extends Kind<T> {
  default: T;
  about: string;
  /** A cloned repository is untrusted, so its settings file cannot set this. */
  userOnly?: true;
  /** Without this, a repository's value waits for `tersel trust` unless it is the user's own. */
  isCareful?(value: T, own: T): boolean;
}

function setting<T>(kind: Kind<T>, fallback: NoInfer<T>, about: string, isCareful?: IsCareful<NoInfer<T>>): Setting<T> {
  const { expects, read, choices, least } = kind;
  return { expects, read, choices, least, default: fallback, about, isCareful };
}

const userOnly = <T>(one: Setting<T>): Setting<T> => Object.assign(one, { userOnly: true });

const defaults = DEFAULT_OPTIONS;

/** Every setting. A dot in a key is a nested object in the file. */
export const SCHEMA = {
  defaultMode: setting(mode, 'on', 'Whether tersel is on in a conversation that has not been switched.', only('off')),
  persona: setting(
    choice(PERSONAS, { false: 'off' }),
    'full',
    'How terse chat replies are.',
    earlierIn(['off', 'lite', 'full', 'ultra']),
  ),
  focus: setting(
    choice(FOCUSES, { false: 'off', none: 'off' }),
    'off',
    'With `adhd`, replies put the next action first, in short numbered steps.',
    only('off'),
  ),
  lang: setting(
    choice(LANGS, { 'pt-br': 'pt', pt_br: 'pt', 'en-us': 'en', 'en-gb': 'en' }),
    'en',
    'The language of the rules: English or Brazilian Portuguese.',
    either,
  ),
  'rules.code': setting(flag, true, 'Give the code ladder.', only(false)),
  'rules.reading': setting(flag, true, 'Give the reading rules.', only(false)),
  'rules.user': userOnly(setting(sentences, [], 'Your own rules, given after the built-in ones.')),
  'rules.project': setting(sentences, [], "The project's own rules, given after yours."),
  'budgets.readLines': setting(count(0), 0, 'The line limit for a read that has none. 0 is off.', looser),
  'budgets.searchResults': setting(count(0), 0, 'The result limit for a search that has none. 0 is off.', looser),
  'budgets.agentPromptChars': setting(
    count(0),
    0,
    "The length above which the prose of a subagent's prompt is shrunk. 0 is off.",
    looser,
  ),
  'compressMd.atStart': userOnly(
    setting(flag, false, "Run `compress-md` on the project's memory files when a conversation starts."),
  ),
  nudges: setting(
    flag,
    true,
    'Tell the model, in one line, when it is going in circles or running out of context.',
    only(false),
  ),
  deferTools: setting(
    flag,
    true,
    "Put the client's large built-in tools behind its tool search, unless you have called them in the last 30 days.",
    only(false),
  ),
  longWaits: setting(
    flag,
    true,
    'Have the model wait for a long command in one call, where the client would have it poll.',
    only(false),
  ),
  deferAlso: userOnly(
    setting(
      list,
      [],
      "More tools for `deferTools`: Claude Code's `Agent` and `AskUserQuestion`. `tersel trim` offers them.",
    ),
  ),
  searchModel: userOnly(
    setting(text, '', "The model for Claude Code's Explore subagent, such as `haiku`. Empty leaves it to the client."),
  ),
  shortListings: setting(
    flag,
    true,
    "List the client's bundled skills and agents by one sentence each, unless you have used them in the last 30 days.",
    only(false),
  ),
  shortNotices: setting(
    flag,
    true,
    "Shorten the client's task reminders and its notices of changed files.",
    only(false),
  ),
  'compress.enabled': setting(flag, true, 'Shrink tool output at all.', only(false)),
  'compress.scrub': setting(
    flag,
    defaults.scrub,
    'Remove terminal codes, overwritten progress and repeated lines.',
    only(false),
  ),
  'compress.dedup': setting(
    flag,
    defaults.dedup,
    'Point to output that is still in context instead of repeating it.',
    only(false),
  ),
  // Neither way is safe: one writes output to the disk, and the other cuts it without recovery.
  'compress.spill': setting(
    flag,
    true,
    'Save the original before dropping anything. When off, no output is written to disk and cuts cannot be recovered.',
  ),
  'compress.maxChars': setting(
    count(200),
    defaults.maxChars,
    'The budget, in characters, above which lines are cut.',
    larger,
  ),
  'compress.headLines': setting(
    count(0),
    defaults.headLines,
    'Lines kept from the start of an output that is cut.',
    larger,
  ),
  'compress.tailLines': setting(
    count(0),
    defaults.tailLines,
    'Lines kept from the end of an output that is cut.',
    larger,
  ),
  'compress.tools': setting(
    list,
    defaults.tools,
    'The tools to act on: kinds, or tool names with `*` as a wildcard. Read and edit tools are never changed.',
    fewer,
  ),
  'compress.bypass': setting(
    list,
    defaults.bypass,
    'Commands and tools whose output is never changed: a program with its subcommand (`git diff`), or a pattern with `*`.',
    more,
  ),
  'compress.lossless': setting(
    flag,
    defaults.lossless,
    'Only restate output more densely, and drop nothing.',
    only(true),
  ),
  'compress.abbreviateKeys': setting(
    flag,
    defaults.abbreviateKeys,
    'Allow the JSON form that shortens keys and gives a legend.',
    only(false),
  ),
  'spill.maxDays': userOnly(setting(count(1), 7, 'Days that a saved original is kept.')),
  'spill.maxMegabytes': userOnly(
    setting(count(1), 256, 'Total size of saved originals above which the oldest expire.'),
  ),
  carry: setting(
    choice(['off', 'suggest', 'auto', 'always'], { false: 'off' }),
    'auto',
    'When a carry would save money: do nothing, tell you once, carry between prompts, or also in the middle of a turn and in headless runs.',
    earlierIn(['off', 'suggest', 'auto', 'always']),
  ),
  carryTokens: setting(
    count(0),
    0,
    'The tokens in context above which to carry. With 0, what a carry would remove decides.',
    later,
  ),
  autoPause: setting(
    flag,
    true,
    'Pause carrying, deferring tools or shrinking output in a client where it has lost money in the last 30 days.',
    only(true),
  ),
  memory: setting(flag, true, "Start a new conversation with a short note on the project's last one.", only(false)),
  takeHandover: setting(
    flag,
    false,
    'Let a run that no person started take a carry that waits for the next conversation.',
    only(false),
  ),
  'history.pack': setting(flag, true, 'Pack the history when the client compacts it.', only(false)),
  'history.maxDays': userOnly(
    setting(count(1), 30, 'Days that an automatic pack is kept. Packs made by hand stay until removed.'),
  ),
  'history.judge': userOnly(setting(text, '', 'A shell command that can veto a merge or a trim. Empty means none.')),
  'mcp.fetch': userOnly(setting(flag, false, 'Offer the `fetch` tool in `tersel mcp`.')),
  updateCheck: userOnly(
    setting(flag, false, 'Ask npm, at most every three days, whether there is a new major version.'),
  ),
  'prices.input': setting(
    price,
    'auto',
    "Dollars for a million input tokens. With `auto`, each `prices.*` setting is the model's list price.",
  ),
  'prices.cacheWrite': setting(
    price,
    'auto',
    'The price of a token written to the cache, as a multiple of the input price.',
  ),
  'prices.cacheWrite1h': setting(
    price,
    'auto',
    'The same for the one-hour cache. With `auto`, a `prices.cacheWrite` that you have set applies to it too.',
  ),
  'prices.cacheRead': setting(
    price,
    'auto',
    'The price of a token read from the cache, as a multiple of the input price.',
  ),
  'prices.output': setting(price, 'auto', 'The price of an output token, as a multiple of the input price.'),
};

export type SettingKey = keyof typeof SCHEMA;
export type Settings = { [Key in SettingKey]: (typeof SCHEMA)[Key]['default'] };

export const SETTINGS_VERSION = 1;

export const SETTING_KEYS = Object.keys(SCHEMA) as SettingKey[];

/** `spill.maxDays` is `TERSEL_SPILL_MAX_DAYS`, and `compress.enabled` is `TERSEL_COMPRESS`. */
export function variableOf(key: string): string {
  const words = key.replace('.enabled', '').replace(/\.|(?=[A-Z\d])/g, '_');
  return `TERSEL_${words.toUpperCase()}`;
}
