import { asText } from '../values.ts';
import type { CacheLifetime, Tier } from './request.ts';
import { contextOf, type Tokens, writeKind } from './request.ts';

/** What `stats` and `replay` both price tokens at. */
export interface Prices {
  /** Dollars for a million input tokens. The others are multiples of this. */
  input: number;
  cacheRead: number;
  /** To the five-minute cache, or to the only one that the vendor has. */
  cacheWrite: number;
  cacheWrite1h: number;
  output: number;
}

/** For a model that is not in the table. */
export const FLAT_PRICES: Prices = { input: 3, cacheRead: 0.1, cacheWrite: 1.25, cacheWrite1h: 2, output: 5 };

/** The day on which the table was last checked. README.md in this folder names the sources. */
export const PRICES_DATE = '2027-01-02';

/** Each is a multiple of the model's standard prices. */
interface Surcharges {
  fast?: number;
  flex?: number;
  /** These apply to the whole of a request whose context is above that size. `input` covers the cache too. */
  long?: { above: number; input: number; output: number };
}

const GPT: Surcharges = { fast: 2, flex: 0.5 };
const LONG_GPT: Surcharges = { ...GPT, long: { above: 272_000, input: 2, output: 1.5 } };
const LONG_HAIKU: Surcharges = { long: { above: 100_000, input: 5, output: 5 } };
const LONG_GEMINI: Surcharges = { long: { above: 200_000, input: 2, output: 1.5 } };
const REGIONAL_SURCHARGE = 1.1;

type Row = [
  models: string,
  input: number,
  cacheRead: number,
  write5m: number,
  write1h: number,
  output: number,
  surcharges?: Surcharges,
];

/** List prices in dollars for a million tokens. Where a vendor charges nothing extra to write, that is the input price. */
const TABLE: Row[] = [
  ['claude-fable-5-2', 8, 0.2, 10, 16, 40, { fast: 2 }],
  ['claude-fable-5-1 claude-mythos-5-1', 10, 0.25, 12.5, 20, 50],
  ['claude-fable-5 claude-mythos-5', 10, 1, 12.5, 20, 50],
  ['claude-opus-5-6 claude-opus-5-5', 4, 0.2, 5, 8, 20, { fast: 2 }],
  ['claude-opus-5 claude-opus-4-8', 5, 0.5, 6.25, 10, 25, { fast: 2 }],
  ['claude-opus-4-7 claude-opus-4-6', 5, 0.5, 6.25, 10, 25, { fast: 6 }],
  ['claude-opus-4-5', 5, 0.5, 6.25, 10, 25],
  ['claude-opus-4-1 claude-opus-4', 15, 1.5, 18.75, 30, 75],
  ['claude-sonnet-5-6 claude-sonnet-5-5', 2, 0.1, 2.5, 4, 10],
  ['claude-sonnet-5', 2, 0.2, 2.5, 4, 10],
  ['claude-sonnet-4-6 claude-sonnet-4-5 claude-sonnet-4', 3, 0.3, 3.75, 6, 15],
  ['claude-haiku-5-5', 0.1, 0.01, 0.125, 0.2, 0.5, LONG_HAIKU],
  ['claude-haiku-4-5', 1, 0.1, 1.25, 2, 5],

  ['gpt-6-3-astra gpt-6-2-astra', 8, 0.4, 10, 10, 40, LONG_GPT],
  ['gpt-6-2-sol gpt-6-1-sol', 2, 0.1, 2.5, 2.5, 10, LONG_GPT],
  ['gpt-6-1-terra', 1, 0.05, 1.25, 1.25, 5, LONG_GPT],
  ['gpt-6-astra', 10, 1, 12.5, 12.5, 50, LONG_GPT],
  ['gpt-6-sol', 2, 0.2, 2.5, 2.5, 10, LONG_GPT],
  ['gpt-6-luna', 0.1, 0.01, 0.125, 0.125, 0.5, LONG_GPT],
  ['gpt-5-6-sol', 4, 0.4, 5, 5, 20, LONG_GPT],
  ['gpt-5-6-terra', 2, 0.2, 2.5, 2.5, 12, LONG_GPT],
  ['gpt-5-6-luna', 0.2, 0.02, 0.25, 0.25, 1.2, LONG_GPT],
  ['gpt-5-5', 5, 0.5, 5, 5, 30, { ...LONG_GPT, fast: 2.5 }],
  ['gpt-5-4', 2.5, 0.25, 2.5, 2.5, 15, LONG_GPT],
  ['gpt-5-4-mini', 0.75, 0.075, 0.75, 0.75, 4.5, GPT],
  ['gpt-5-3-codex gpt-5-2-codex gpt-5-2', 1.75, 0.175, 1.75, 1.75, 14, GPT],
  ['gpt-5-1-codex-max gpt-5-1-codex gpt-5-1 gpt-5 gpt-5-codex', 1.25, 0.125, 1.25, 1.25, 10, GPT],
  ['gpt-5-1-codex-mini gpt-5-mini', 0.25, 0.025, 0.25, 0.25, 2, GPT],

  ['gemini-4-argon gemini-4-carbon', 4, 0.2, 4, 4, 20],
  ['gemini-4-neon', 3, 0.15, 3, 3, 15],
  ['gemini-4-hydrogen', 1.5, 0.075, 1.5, 1.5, 7.5],
  ['gemini-3-8-flash gemini-3-7-flash gemini-3-6-flash', 1.5, 0.15, 1.5, 1.5, 7.5],
  ['gemini-3-5-flash', 1.5, 0.15, 1.5, 1.5, 9],
  ['gemini-3-1-pro', 2, 0.2, 2, 2, 12, LONG_GEMINI],
  ['gemini-3-flash', 0.5, 0.05, 0.5, 0.5, 3],
  ['gemini-3-5-flash-lite gemini-2-5-flash', 0.3, 0.03, 0.3, 0.3, 2.5],
  ['gemini-3-1-flash-lite', 0.25, 0.025, 0.25, 0.25, 1.5],
  ['gemini-2-5-flash-lite', 0.1, 0.01, 0.1, 0.1, 0.4],
];

/** What may follow a model's name without changing its price: a date, a cloud's version, or the size of its window. */
const SUFFIX = /(?:[-@]20\d\d-?\d\d-?\d\d|-v\d(?::\d)?|-preview|-customtools|-latest|\[\w+\])+$/;

/** A model's id at Bedrock, unless it is a global one or that of a Claude before 4.5, which cost no more in a region. */
const REGIONAL_ID = /(?:^|\/)(?!global\.)(?:[\w-]+\.)?(?:anthropic|openai)\.(?!claude-\w+-4-(?:1-)?20)/;

/** The whole name must match, since the next version of a model often has other prices. */
function findRow(model: string): Row | undefined {
  const name = model
    .toLowerCase()
    .replace(/^.*(?:\/|anthropic\.|openai\.)/, '')
    .replaceAll('.', '-')
    .replace(SUFFIX, '');
  return TABLE.find(([models]) => models.split(' ').includes(name));
}

const GPT_5_6_OR_LATER = /\bgpt-(?:5[.-][6-9]|[6-9])\b/i;

/** How long an unused cache lasts. From GPT-5.6 OpenAI promises 30 minutes (`prompt_cache_options.ttl` in its SDK). */
export function cacheSecondsOf(model = ''): number {
  return GPT_5_6_OR_LATER.test(model) ? 1800 : 300;
}

export function isPriced(model: string | undefined): boolean {
  return typeof model === 'string' && findRow(model) !== undefined;
}

function listPrices(row: Row | undefined): Prices {
  if (!row) return FLAT_PRICES;
  const [, input, cacheRead, write5m, write1h, output] = row;
  const ratio = (price: number): number => Number((price / input).toFixed(6));
  return {
    input,
    cacheRead: ratio(cacheRead),
    cacheWrite: ratio(write5m),
    cacheWrite1h: ratio(write1h),
    output: ratio(output),
  };
}

type PriceSettings = Record<`prices.${keyof Prices}`, number | 'auto'>;

function withSettings(listed: Prices, settings: PriceSettings): Prices {
  const chosen = (name: keyof Prices): number | undefined => {
    const value = settings[`prices.${name}`];
    return value === 'auto' ? undefined : value;
  };
  return {
    input: chosen('input') ?? listed.input,
    cacheRead: chosen('cacheRead') ?? listed.cacheRead,
    cacheWrite: chosen('cacheWrite') ?? listed.cacheWrite,
    // A user who has set one price for writing means it for every write.
    cacheWrite1h: chosen('cacheWrite1h') ?? chosen('cacheWrite') ?? listed.cacheWrite1h,
    output: chosen('output') ?? listed.output,
  };
}

/** Looks the model up once, and returns a function that gives its prices for each request. */
export function pricesByTier(settings: PriceSettings, model?: string): (tier?: Tier) => Prices {
  const name = asText(model);
  const row = findRow(name);
  const standard = withSettings(listPrices(row), settings);
  const { long, ...speeds } = row?.[6] ?? {};
  const hasRegionalId = REGIONAL_ID.test(name);
  return ({ speed, isRegional, context = 0 } = {}) => {
    const forSpeed = (speed && speeds[speed]) ?? 1;
    const forRegion = isRegional || hasRegionalId ? REGIONAL_SURCHARGE : 1;
    const forLength = long && context > long.above ? long : { input: 1, output: 1 };
    if (forSpeed === 1 && forRegion === 1 && forLength !== long) return standard;
    return {
      ...standard,
      input: standard.input * forSpeed * forRegion * forLength.input,
      output: (standard.output * forLength.output) / forLength.input,
    };
  };
}

/** The model's list prices, under those that the user has set, and then with the tier's surcharges. */
export function pricesOf(settings: PriceSettings, model?: string, tier?: Tier): Prices {
  return pricesByTier(settings, model)(tier);
}

/** What some tokens cost, in tokens at the input price. */
export function weighTokens(tokens: Partial<Tokens>, prices: Prices): number {
  const { input = 0, cacheWrite5m = 0, cacheWrite1h = 0, cacheRead = 0, output = 0 } = tokens;
  const written = cacheWrite5m * prices.cacheWrite + cacheWrite1h * prices.cacheWrite1h;
  return input + written + cacheRead * prices.cacheRead + output * prices.output;
}

/** Nothing else turns tokens into dollars. The counts may be differences between two requests, and so negative. */
export function priceRequest(tokens: Partial<Tokens>, prices: Prices): number {
  return (weighTokens(tokens, prices) * prices.input) / 1e6;
}

/** Tokens that stay in a context are written to the cache by the first request that holds them, and read by the rest. */
export function tokensOfStay(tokens: number, requests: number, lifetime?: CacheLifetime): Partial<Tokens> {
  return requests > 0 ? { [writeKind(lifetime)]: tokens, cacheRead: tokens * (requests - 1) } : {};
}

/** What a request paid, above the price of a read, for tokens that the request before had in its context too. */
export function priceCacheMiss(tokens: Tokens, contextBefore: number, prices: Prices): number {
  const context = contextOf(tokens);
  const missed = contextBefore - tokens.cacheRead;
  if (context < contextBefore || missed <= 0) return 0;
  const uncached = context - tokens.cacheRead;
  const aboveRead = priceRequest({ ...tokens, cacheRead: -uncached, output: 0 }, prices);
  return Math.max(0, (aboveRead * missed) / uncached);
}
