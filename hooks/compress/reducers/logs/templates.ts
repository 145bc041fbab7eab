import { groupBy } from '../../reducer.ts';
import { shapesOf, VARIABLE } from '../../shape.ts';

export const TIME =
  /(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d\/\w{3}\/\d{4}:)?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?|^\[ *\d+\.\d{3,}\]|"(?:time|ts|timestamp)": ?[\d.]+/;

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

/** Ids that are long enough to tie a line to an error. */
export function idsIn(line: string): string[] {
  return (line.slice(0, 400).replace(TIME, '').match(VARIABLE) ?? []).filter((id) => id.length >= 4);
}
