import { TIME } from './templates.ts';

/** A date, a duration such as `00:59:10` or `8m20`, or a number with its commas. */
const NUMBER = /(\d{4}-\d\d-\d\d|(?:(?<![\w.])-)?\d+(?:[,:hm]\d+){0,4}(?:\.\d+)?(?:e[-+]?\d+)?)/;
const UNIT =
  /(?<![a-z])(?:[mµun]?s|sec(?:onds)?|[kmg]i?b|bytes|took|latency|duration|elapsed|size|count|step|epoch)\b|%/i;
const VERSION = /version|release|upgrad|\bv\d/i;
const NAME = /^[\w"]*[A-Za-z"]:?$/;
const FEW_VALUES = 4;
/** So many series of decimals, and of whole numbers, keep their extremes. Whole numbers are more often ids. */
const MAX_DECIMAL_SERIES = 6;
const MAX_WHOLE_SERIES = 2;

/** A field whose values can be put in order, such as `loss=0.41`, `1,200` or `8m20s`. */
interface Series {
  before: string;
  after: string;
  /** What varies, as written. */
  numbers: string[];
}

/** The values of each field, a line after the other. The time is no field, and a comma inside a number parts none. */
export function columnsOf(lines: readonly string[]): string[][] {
  const rows = lines.map((line) => line.replace(TIME, '').split(/(?:\s|,(?!\d)|(?<!\d),)+/));
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return Array.from({ length: width }, (_, at) => rows.map((row) => row[at] ?? ''));
}

function readSeries(values: readonly string[]): Series | undefined {
  const pieces = values.map((value) => value.split(NUMBER));
  const first = pieces[0] ?? [];
  if (pieces.some((one) => one.length !== first.length)) return undefined;
  const [slot, second] = [...first.keys()].filter((at) => pieces.some((one) => one[at] !== first[at]));
  // Splitting puts the numbers at the odd places.
  if (slot === undefined || second !== undefined || slot % 2 === 0) return undefined;
  return {
    before: first.slice(0, slot).join(''),
    after: first.slice(slot + 1).join(''),
    numbers: pieces.map((one) => one[slot] ?? ''),
  };
}

/** The parts of a date or a duration, the weightiest first. A plain number has one. */
function magnitudeOf(number: string, hasThousands: boolean): number[] {
  const plain = hasThousands ? number.replaceAll(',', '') : number.replace(',', '.');
  return Number.isNaN(Number(plain)) ? plain.split(/[^\d.]/).map(Number) : [Number(plain)];
}

function compareMagnitudes(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((part, index) => part !== b[index]);
  return a.length - b.length || (a[at] ?? 0) - (b[at] ?? 0);
}

/** The indexes of the least and of the greatest number. */
function extremesOf({ numbers }: Series): [least: number, greatest: number] {
  const hasThousands = numbers.every((number) => !/,(?!\d{3}\b)/.test(number));
  const values = numbers.map((number) => magnitudeOf(number, hasThousands));
  const best = (sign: number): number =>
    values.reduce((found, value, at) => (sign * compareMagnitudes(value, values[found] ?? []) > 0 ? at : found), 0);
  return [best(-1), best(1)];
}

/** The indexes of the lines at which a measure is least or greatest. */
export function findExtremes(columns: readonly string[][]): number[] {
  const series = columns.flatMap((values) => (new Set(values).size > FEW_VALUES && readSeries(values)) || []);
  const measures = series.filter(({ before }) => !/[\w/-]$/.test(before));
  const isDecimal = ({ numbers }: Series): boolean => numbers.some((number) => /[.,:hm]/.test(number));
  const decimal = measures.filter(isDecimal).slice(-MAX_DECIMAL_SERIES);
  const whole = measures.filter((one) => !isDecimal(one)).slice(-MAX_WHOLE_SERIES);
  return [...decimal, ...whole].flatMap(extremesOf);
}

/** A range would pass ids and versions off as quantities, so it takes a measure, or every number from end to end. */
function isRange({ before, after, numbers }: Series, context: string): boolean {
  if (/^[.-]\d/.test(after) || /\d\.$/.test(before) || VERSION.test(context)) return false;
  if (numbers.every((number) => /^\d{1,15}$/.test(number))) {
    const sorted = numbers.map(Number).sort((a, b) => a - b);
    if (sorted.every((value, at) => value - at === sorted[0])) return true;
  }
  if (/[\w/@-]$/.test(before)) return false;
  return UNIT.test(context) || numbers.some((number) => /\d[.,:hm-]\d/.test(number));
}

/** `context` is the field between the words on either side of it. */
function describeValues(values: readonly string[], context: string): string {
  const distinct = [...new Set(values)];
  const key = /^[^=:]*[A-Za-z"][=:]/.exec(distinct[0] ?? '')?.[0] ?? '';
  const sharedKey = distinct.every((value) => value.startsWith(key)) ? key : '';
  if (distinct.length <= FEW_VALUES)
    return sharedKey + distinct.map((value) => value.slice(sharedKey.length)).join('|');
  const series = readSeries(distinct);
  if (!series || !isRange(series, context)) return `${sharedKey}(${distinct.length} values)`;
  const [least, greatest] = extremesOf(series).map((at) => series.numbers[at]);
  return `${series.before}${least}..${greatest}${series.after}`;
}

/** Says how the `folded` lines differ from `shown`: by when the last of them came, and by the values of each field. */
export function describeFold(shown: string, folded: readonly string[]): string {
  const columns = columnsOf([shown, ...folded]);
  const varies = columns.map((values) => values.some((value) => value !== values[0]));
  const fields = columns.flatMap(([, ...values], at) => {
    if (!varies[at]) return [];
    const wordAt = (index: number): string => (varies[index] ? '' : (columns[index]?.[0] ?? ''));
    const value = columns[at]?.[0];
    // A word across a comma belongs to another value.
    const previous = NAME.test(wordAt(at - 1)) && shown.includes(`${wordAt(at - 1)} ${value}`) ? wordAt(at - 1) : '';
    const next = NAME.test(wordAt(at + 1)) && shown.includes(`${value} ${wordAt(at + 1)}`) ? wordAt(at + 1) : '';
    const described = describeValues(values, `${previous} ${value} ${next}`);
    if (/^[A-Za-z"][\w"]*[=:]/.test(described)) return described;
    return previous ? `${previous} ${described}` : `${described} ${next}`.trimEnd();
  });
  const time = TIME.exec(folded.at(-1) ?? '')?.[0];
  const last = time && !shown.includes(time) ? `, the last at ${time}` : '';
  return `[+${folded.length} alike${last}${fields.length > 0 ? `: ${fields.join(', ')}` : ''}]`;
}
