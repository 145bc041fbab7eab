/** What each kind of piece costs in o200k tokens: averages, measured against the tokenizer. */

export const SPACE = 32;
const QUOTE = 34;

type Costs = [fallback: number, ...rows: [chars: string, cost: number][]];

/** What one character adds to the word it is glued to: `.name` is usually one token, `|name` two. */
const LEADS: Costs = [0.85, [' ', 0], ["._('", 0.08], ['/-\t\\<[', 0.42], [',=', 0.6]];

/** What each repeat of a character adds: rules are cheap, closing brackets are not. */
const REPEATS: Costs = [0.25, [' ', 0.006], ['-=*#._/', 0.016], ['\n\r\t~+:!', 0.06], ['^<>', 0.125], ['{}[]', 0.35]];

/** For each letter, those that commonly follow it. Any other pair tends to start a new token, as in base64. */
const FOLLOWERS =
  'bcdfgiklmnprstuvy aeilorsu acehiklortuy adegilorsuy acdefgilmnpqrstvwx aefilortuy aeghilnorsu aeiort ' +
  'abcdefglmnoprstvxz aeosu eis adeilostuy abeimopsu acdefgiklnostuv abcdfgiklmnoprstuvw aehiloprstu u ' +
  'acdefgiklmnorstuvy acehiklopstuwy acehiloprstuy abcdegilmnprst aeio aehinors eipt npst e';

export const LEAD_COST = new Float64Array(128);
const REPEAT_COST = new Float64Array(128);
const COMMON_PAIRS = new Uint8Array(1024);

function fillCosts(table: Float64Array, [fallback, ...rows]: Costs): void {
  table.fill(fallback);
  for (const [chars, cost] of rows) for (let at = 0; at < chars.length; at++) table[chars.charCodeAt(at)] = cost;
}

/** To be called before the first price is asked for. */
export function fillPrices(): void {
  fillCosts(LEAD_COST, LEADS);
  fillCosts(REPEAT_COST, REPEATS);
  for (let at = 0, letter = 1; at < FOLLOWERS.length; at++) {
    if (FOLLOWERS[at] === ' ') letter++;
    else COMMON_PAIRS[letter * 32 + (FOLLOWERS.charCodeAt(at) & 31)] = 1;
  }
}

/** A character outside ASCII, by Unicode block. */
export function priceWide(code: number, repeated: boolean): number {
  if (code < 0xc0) return repeated ? 0.5 : 1;
  if (code < 0x250) return 0.3; // accented Latin
  if (code < 0x530) return code < 0x400 ? 0.4 : 0.27; // Greek, Cyrillic
  if (code < 0x2000) return 0.4; // Hebrew, Arabic, Indic, Thai
  if (code < 0x2200) return repeated ? 0.4 : 1; // dashes, quotes, arrows
  if (code === 0x2500 || code === 0x2501 || code === 0x2550) return repeated ? 0.11 : 1; // ─ ━ ═
  if (code === 0x2502 || code === 0x251c || code === 0x2713 || code === 0x2714) return 1; // │ ├ ✓ ✔
  if (code >= 0x2500 && code < 0x2800) return repeated && code === 0x2588 ? 0.25 : 1.8; // other boxes and symbols
  if (code < 0x3000) return 2.7; // mathematics, spinners
  if (code < 0xd800) return 0.7; // CJK
  return 0.9; // half of an emoji, full-width forms
}

export function priceWord(text: string, start: number, end: number, capitals: number): number {
  const length = end - start;
  if (length < 3) return 1;
  let odd = 0;
  for (let at = start + 1; at < end; at++) {
    odd += 1 - (COMMON_PAIRS[(text.charCodeAt(at - 1) & 31) * 32 + (text.charCodeAt(at) & 31)] as number);
  }
  const perLetter = start > 0 && text.charCodeAt(start - 1) === SPACE ? 0.02 : 0.08;
  const long = Math.max(0, length - 4) * perLetter + Math.max(0, length - 12) * 0.15;
  return 0.97 + long + Math.max(0, capitals - 1) * 0.11 + odd * (odd > 1 ? 0.5 : 0.25);
}

/** Up to three marks are usually one token, and JSON's `":{"` or `"},{"` too. Control characters merge with nothing. */
export function priceMarks(text: string, start: number, end: number): number {
  let marks = 0;
  let extra = 0;
  for (let at = start, previous = -1; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code < SPACE) extra += (at > start ? 1 : 0) + (at + 1 < end ? 1 : 0);
    else if (code === previous) extra += (REPEAT_COST[code] as number) * (end - start > 3 ? 1 : 0.2);
    else marks += code === QUOTE ? 0.5 : 1;
    previous = code;
  }
  return 1 + extra + (marks > 2 ? 0.2 + Math.max(0, marks - 3) * 0.6 : 0);
}

export function priceBlanks(text: string, start: number, end: number): number {
  return end > start ? 1 + (end - start - 1) * (REPEAT_COST[text.charCodeAt(end - 1)] as number) : 0;
}
