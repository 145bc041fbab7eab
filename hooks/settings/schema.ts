import { FOCUSES, LANGS, PERSONAS } from '../../rules/style.ts';
import { DEFAULT_OPTIONS } from '../compress/options.ts';
import { earlierIn, either, fewer, type IsCareful, larger, later, looser, more, only } from './directions.ts';
import { choice, count, flag, type Kind, list, mode, price, sentences, text } from './kinds.ts';

export type { Mode } from './kinds.ts';

export interface Setting<T> extends Kind<T> {
  env: string;
  default: T;
  about: string;
  /** A cloned repository is untrusted, so its settings file cannot set this. */
  userOnly?: true;
  /** Without this, a repository's value waits for `tersel trust` unless it is the user's own. */
  isCareful?(value: T, own: T): boolean;
}

function setting<T>(kind: Kind<T>, env: string, fallback: NoInfer<T>, about: string): Setting<T> {
  const { expects, read, choices, least } = kind;
  return { expects, read, choices, least, env: `TERSEL_${env}`, default: fallback, about };
}

const userOnly = <T>(one: Setting<T>): Setting<T> => Object.assign(one, { userOnly: true });

const careful = <T>(isCareful: IsCareful<NoInfer<T>>, one: Setting<T>): Setting<T> => Object.assign(one, { isCareful });

const defaults = DEFAULT_OPTIONS;

/** Every setting. A dot in a key is a nested object in the file. */
export const SCHEMA = {
  defaultMode: careful(
    only('off'),
    setting(mode, 'DEFAULT_MODE', 'on', 'Whether tersel is on in a conversation that has not been switched.'),
  ),
  persona: careful(
    earlierIn(['off', 'lite', 'full', 'ultra']),
    setting(choice(PERSONAS, { false: 'off' }), 'PERSONA', 'full', 'How terse chat replies are.'),
  ),
  focus: careful(
    only('off'),
    setting(
      choice(FOCUSES, { false: 'off', none: 'off' }),
      'FOCUS',
      'off',
      'With `adhd`, replies put the next action first, in short numbered steps.',
    ),
  ),
  lang: careful(
    either,
    setting(
      choice(LANGS, { 'pt-br': 'pt', pt_br: 'pt', 'en-us': 'en', 'en-gb': 'en' }),
      'LANG',
      'en',
      'The language of the rules: English or Brazilian Portuguese.',
    ),
  ),
  'rules.code': careful(only(false), setting(flag, 'RULES_CODE', true, 'Give the code ladder.')),
  'rules.reading': careful(only(false), setting(flag, 'RULES_READING', true, 'Give the reading rules.')),
  'rules.user': userOnly(setting(sentences, 'RULES_USER', [], 'Your own rules, given after the built-in ones.')),
  'rules.project': setting(sentences, 'RULES_PROJECT', [], "The project's own rules, given after yours."),
  'budgets.readLines': careful(
    looser,
    setting(count(0), 'BUDGETS_READ_LINES', 0, 'The line limit for a read that has none. 0 is off.'),
  ),
  'budgets.searchResults': careful(
    looser,
    setting(count(0), 'BUDGETS_SEARCH_RESULTS', 0, 'The result limit for a search that has none. 0 is off.'),
  ),
  'budgets.agentPromptChars': careful(
    looser,
    setting(
      count(0),
      'BUDGETS_AGENT_PROMPT_CHARS',
      0,
      "The length above which the prose of a subagent's prompt is shrunk. 0 is off.",
    ),
  ),
  'compressMd.atStart': userOnly(
    setting(
      flag,
      'COMPRESS_MD_AT_START',
      false,
      "Run `compress-md` on the project's memory files when a conversation starts.",
    ),
  ),
  nudges: careful(
    only(false),
    setting(
      flag,
      'NUDGES',
      true,
      'Tell the model, in one line, when it is going in circles or running out of context.',
    ),
  ),
  deferTools: careful(
    only(false),
    setting(
      flag,
      'DEFER_TOOLS',
      true,
      "Put the client's large built-in tools behind its tool search, unless you have called them in the last 30 days.",
    ),
  ),
  'compress.enabled': careful(only(false), setting(flag, 'COMPRESS', true, 'Shrink tool output at all.')),
  'compress.scrub': careful(
    only(false),
    setting(flag, 'COMPRESS_SCRUB', defaults.scrub, 'Remove terminal codes, overwritten progress and repeated lines.'),
  ),
  'compress.dedup': careful(
    only(false),
    setting(
      flag,
      'COMPRESS_DEDUP',
      defaults.dedup,
      'Point to output that is still in context instead of repeating it.',
    ),
  ),
  // Neither way is safe: one writes output to the disk, and the other cuts it without recovery.
  'compress.spill': setting(
    flag,
    'COMPRESS_SPILL',
    true,
    'Save the original before dropping anything. When off, no output is written to disk and cuts cannot be recovered.',
  ),
  'compress.maxChars': careful(
    larger,
    setting(
      count(200),
      'COMPRESS_MAX_CHARS',
      defaults.maxChars,
      'The budget, in characters, above which lines are cut.',
    ),
  ),
  'compress.headLines': careful(
    larger,
    setting(count(0), 'COMPRESS_HEAD_LINES', defaults.headLines, 'Lines kept from the start of an output that is cut.'),
  ),
  'compress.tailLines': careful(
    larger,
    setting(count(0), 'COMPRESS_TAIL_LINES', defaults.tailLines, 'Lines kept from the end of an output that is cut.'),
  ),
  'compress.tools': careful(
    fewer,
    setting(
      list,
      'COMPRESS_TOOLS',
      defaults.tools,
      'The tools to act on: kinds, or tool names with `*` as a wildcard. Read and edit tools are never changed.',
    ),
  ),
  'compress.bypass': careful(
    more,
    setting(
      list,
      'COMPRESS_BYPASS',
      defaults.bypass,
      'Commands and tools whose output is never changed: a program with its subcommand (`git diff`), or a pattern with `*`.',
    ),
  ),
  'compress.lossless': careful(
    only(true),
    setting(flag, 'COMPRESS_LOSSLESS', defaults.lossless, 'Only restate output more densely, and drop nothing.'),
  ),
  'compress.abbreviateKeys': careful(
    only(false),
    setting(
      flag,
      'COMPRESS_ABBREVIATE_KEYS',
      defaults.abbreviateKeys,
      'Allow the JSON form that shortens keys and gives a legend.',
    ),
  ),
  'spill.maxDays': userOnly(setting(count(1), 'SPILL_MAX_DAYS', 7, 'Days that a saved original is kept.')),
  'spill.maxMegabytes': userOnly(
    setting(count(1), 'SPILL_MAX_MEGABYTES', 256, 'Total size of saved originals above which the oldest expire.'),
  ),
  carry: careful(
    earlierIn(['off', 'suggest', 'auto', 'always']),
    setting(
      choice(['off', 'suggest', 'auto', 'always'], { false: 'off' }),
      'CARRY',
      'auto',
      'When a carry would save money: do nothing, tell you once, carry between prompts, or also in the middle of a turn and in headless runs.',
    ),
  ),
  carryTokens: careful(
    later,
    setting(
      count(0),
      'CARRY_TOKENS',
      0,
      "The tokens in context above which to carry. With 0, the model's prices decide.",
    ),
  ),
  autoPause: careful(
    only(true),
    setting(
      flag,
      'AUTO_PAUSE',
      true,
      'Pause carrying, deferring tools or shrinking output in a client where it has lost money in the last 30 days.',
    ),
  ),
  memory: careful(
    only(false),
    setting(flag, 'MEMORY', true, "Start a new conversation with a short note on the project's last one."),
  ),
  takeHandover: careful(
    only(false),
    setting(
      flag,
      'TAKE_HANDOVER',
      false,
      'Let a run that no person started take a carry that waits for the next conversation.',
    ),
  ),
  'history.pack': careful(
    only(false),
    setting(flag, 'HISTORY_PACK', true, 'Pack the history when the client compacts it.'),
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
  updateCheck: userOnly(
    setting(flag, 'UPDATE_CHECK', false, 'Ask npm, at most every three days, whether there is a new major version.'),
  ),
  'prices.input': setting(
    price,
    'PRICES_INPUT',
    'auto',
    "Dollars for a million input tokens. With `auto`, each `prices.*` setting is the model's list price.",
  ),
  'prices.cacheWrite': setting(
    price,
    'PRICES_CACHE_WRITE',
    'auto',
    'The price of a token written to the cache, as a multiple of the input price.',
  ),
  'prices.cacheWrite1h': setting(
    price,
    'PRICES_CACHE_WRITE_1H',
    'auto',
    'The same for the one-hour cache. With `auto`, a `prices.cacheWrite` that you have set applies to it too.',
  ),
  'prices.cacheRead': setting(
    price,
    'PRICES_CACHE_READ',
    'auto',
    'The price of a token read from the cache, as a multiple of the input price.',
  ),
  'prices.output': setting(
    price,
    'PRICES_OUTPUT',
    'auto',
    'The price of an output token, as a multiple of the input price.',
  ),
};

export type SettingKey = keyof typeof SCHEMA;
export type Settings = { [Key in SettingKey]: (typeof SCHEMA)[Key]['default'] };

export const SETTINGS_VERSION = 1;

export const SETTING_KEYS = Object.keys(SCHEMA) as SettingKey[];
