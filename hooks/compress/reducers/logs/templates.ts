import { countBy, shapesOf, VARIABLE } from '../../shape.ts';
import { groupBy } from '../reducer.ts';

export const TIME =
  /(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?|^\[ *\d+\.\d{3,}\]|"(?:time|ts|timestamp)": ?[\d.]+/;

/** Lines that one statement printed, by their indexes. */
export interface Template {
  shape: string;
  members: number[];
}

export function findTemplates(lines: readonly string[]): Template[] {
  const shapes = shapesOf(lines);
  return [...groupBy(lines.keys(), (at) => shapes[at] ?? '')].map(([shape, members]) => ({ shape, members }));
}

/** A word that takes more values than this at one place of a statement is an argument, such as a path or a user. */
const MANY_VALUES = 8;
const FEW_RARE = 8;

/** Joins templates that differ only in their arguments. While rare ones are few, each stays a template of its own. */
export function joinByArguments(templates: Template[]): Template[] {
  const worded = templates.map((template) => ({ ...template, words: template.shape.split(/[ ,]+/) }));
  return [...groupBy(worded, ({ words }) => `${words.length}`).values()].flatMap((family) => {
    const length = family[0]?.words.length ?? 0;
    const varies = Array.from({ length }, (_, at) => new Set(family.map(({ words }) => words[at])).size > MANY_VALUES);
    if (varies.filter(Boolean).length > length / 4) return family;
    return [
      ...groupBy(family, ({ words }) => words.map((word, at) => (varies[at] ? '' : word)).join(' ')).values(),
    ].flatMap((alike) => {
      const rare = alike.filter(({ members }) => members.length <= 2);
      const apart = rare.length <= FEW_RARE ? rare : [];
      const joined = alike.filter((one) => !apart.includes(one));
      if (joined.length <= MANY_VALUES) return alike;
      return [
        ...apart,
        { shape: joined[0]?.shape ?? '', members: joined.flatMap(({ members }) => members).sort((a, b) => a - b) },
      ];
    });
  });
}

const NUMBER = /(?<![\w.,:/+-])\d+(?:\.\d+)?(?![\d.:/-]|[a-z]{3})|(?<=": ?)\d+(?:\.\d+)?/g;

/** The members with a number that stands out: a rare value where there are few (a status), or a far larger one (a time). */
export function findOutliers(lines: readonly string[], members: readonly number[]): number[] {
  const rows = members.map((at) => (lines[at] ?? '').slice(0, 400).match(NUMBER) ?? []);
  const width = rows[rows.length >> 1]?.length ?? 0;
  const outliers = new Set<number>();
  // Counted from the end, because arguments with numbers in them (paths) tend to come first.
  for (let back = 1; back <= width; back++) {
    const values = rows.map((row) => Number(row[row.length - back] ?? Number.NaN));
    const counts = countBy(values);
    const median = Float64Array.from(values).sort()[values.length >> 1] ?? 0;
    const usual = Math.max(...[...counts.values()].slice(0, 20));
    const categorical = counts.size <= 8 && usual > values.length / 2;
    const odd = [...counts.keys()].filter((value) =>
      categorical ? counts.get(value) !== usual : value > 10 * median && median > 0,
    );
    for (const value of odd.sort((a, b) => b - a).slice(0, categorical ? 8 : 3)) {
      const holders = members.filter((_, at) => values[at] === value);
      for (const at of holders.length <= 5 ? holders : [holders[0] ?? 0, holders.at(-1) ?? 0]) outliers.add(at);
    }
  }
  return [...outliers];
}

/** Ids that are long enough to tie a line to an error. */
export function idsIn(line: string): string[] {
  return (line.slice(0, 400).replace(TIME, '').match(VARIABLE) ?? []).filter((id) => id.length >= 4);
}
