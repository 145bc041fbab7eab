/**
 * Estimates o200k tokens without its vocabulary. The text is cut where the tokenizer cuts it (words, digits,
 * punctuation, blanks) and each piece is priced by its shape, so the difference between two versions of a text is
 * about right too. Prices are averages measured against the tokenizer.
 */

const LOWER = 0;
const UPPER = 1;
const DIGIT = 2;
const MARK = 3;
const BLANK = 4;
const NEWLINE = 5;
const WIDE = 6;

const ESCAPE = 27;
const SPACE = 32;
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

const KINDS = new Uint8Array(128);
const LEAD_COST = new Float64Array(128);
const REPEAT_COST = new Float64Array(128);
const COMMON_PAIRS = new Uint8Array(1024);

function fillCosts(table: Float64Array, [fallback, ...rows]: Costs): void {
  table.fill(fallback);
  for (const [chars, cost] of rows) for (let at = 0; at < chars.length; at++) table[chars.charCodeAt(at)] = cost;
}

/** Not done on loading, since most hooks estimate nothing. */
function fillTables(): void {
  KINDS.fill(MARK).fill(LOWER, 97, 123).fill(UPPER, 65, 91).fill(DIGIT, 48, 58);
  KINDS[9] = KINDS[SPACE] = BLANK;
  KINDS[10] = KINDS[13] = NEWLINE;
  fillCosts(LEAD_COST, LEADS);
  fillCosts(REPEAT_COST, REPEATS);
  for (let at = 0, letter = 1; at < FOLLOWERS.length; at++) {
    if (FOLLOWERS[at] === ' ') letter++;
    else COMMON_PAIRS[letter * 32 + (FOLLOWERS.charCodeAt(at) & 31)] = 1;
  }
}

/** A character outside ASCII, by Unicode block. */
function priceWide(code: number, repeated: boolean): number {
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

function priceWord(text: string, start: number, end: number, capitals: number): number {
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
function priceMarks(text: string, start: number, end: number): number {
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

function priceBlanks(text: string, start: number, end: number): number {
  return end > start ? 1 + (end - start - 1) * (REPEAT_COST[text.charCodeAt(end - 1)] as number) : 0;
}

/** The table is asked in place, since a fresh process would spend its time on calls. Beyond it, it gives `undefined`. */
function scan(whole: string): number {
  // The added character ends every run.
  const text = `${whole}\x80`;
  let tokens = 0;
  let at = 0;
  let afterSpace = false;
  while (at < whole.length) {
    const start = at;
    const kind = KINDS[text.charCodeAt(at)] ?? WIDE;
    if (kind <= UPPER) {
      while (KINDS[text.charCodeAt(at)] === UPPER) at++;
      const capitals = at - start;
      while (KINDS[text.charCodeAt(at)] === LOWER) at++;
      tokens += priceWord(text, start, at, capitals);
    } else if (kind === DIGIT) {
      while (KINDS[text.charCodeAt(at)] === DIGIT) at++;
      tokens += Math.ceil((at - start) / 3);
    } else if (kind === MARK) {
      while (KINDS[text.charCodeAt(at)] === MARK) at++;
      const code = text.charCodeAt(start);
      const leadsWord =
        at - start === 1 && !afterSpace && code !== ESCAPE && (KINDS[text.charCodeAt(at)] ?? WIDE) <= UPPER;
      tokens += leadsWord ? (LEAD_COST[code] as number) : priceMarks(text, start, at);
      for (const end = at + 2; at < end && KINDS[text.charCodeAt(at)] === NEWLINE; ) at++;
    } else if (kind === WIDE) {
      tokens += priceWide(text.charCodeAt(at), at > 0 && text.charCodeAt(at) === text.charCodeAt(at - 1));
      at++;
    } else {
      let indent = start;
      for (let next = kind; next === BLANK || next === NEWLINE; next = KINDS[text.charCodeAt(++at)] ?? WIDE) {
        if (next === NEWLINE) indent = at + 1;
      }
      tokens += priceBlanks(text, start, indent);
      // The last blank joins a following word, and a space joins punctuation too. Before a digit it stands alone.
      if (at > indent) {
        const last = text.charCodeAt(at - 1);
        const next = KINDS[text.charCodeAt(at)] ?? WIDE;
        const joinsMark = last === SPACE && at < whole.length && (next === MARK || next === WIDE);
        tokens += priceBlanks(text, indent, at - 1) + (next <= UPPER ? (LEAD_COST[last] as number) : joinsMark ? 0 : 1);
      }
    }
    afterSpace = kind >= BLANK && text.charCodeAt(at - 1) === SPACE;
  }
  return tokens;
}

const SAMPLES = 16;
const PIECE = /[A-Za-z]+|\d{1,3}|[^\sA-Za-z\d]{1,2}|\n| {2,}/g;
const COUNTED_PER_PRICED = 8;
const MAX_COUNTED_CHARS = 65_536;

function spread(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const starts = Array.from({ length: SAMPLES }, (_, index) => Math.floor((index * text.length) / SAMPLES));
  return starts.map((start) => text.slice(start, start + chars / SAMPLES)).join('');
}

function countPieces(text: string, budget: number): number {
  const part = spread(text, Math.min(COUNTED_PER_PRICED * budget, MAX_COUNTED_CHARS));
  return (((part.match(PIECE)?.length ?? 0) + 1) * text.length) / part.length;
}

/**
 * Above `budget` characters, only that many are priced, taken from all through the text. They give the price of an
 * average piece, and pieces are counted in a larger sample, which is far quicker.
 */
export function estimateTokens(text: string, budget = 262_144): number {
  if (KINDS[SPACE] !== BLANK) fillTables();
  const sample = spread(text, budget);
  const scale = sample === text ? 1 : countPieces(text, budget) / countPieces(sample, budget);
  return Math.max(Math.round(scan(sample) * scale), text === '' ? 0 : 1);
}
