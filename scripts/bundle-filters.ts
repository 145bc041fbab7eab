import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Filter, parseFilter } from '../hooks/compress/filters/schema.ts';

const FOLDER = join('rules', 'filters');

export function readBuiltInFilters(): Filter[] {
  const names = readdirSync(FOLDER).filter((name) => name.endsWith('.json'));
  return names.sort().map((name) => parseFilter(JSON.parse(readFileSync(join(FOLDER, name), 'utf8'))));
}

function longestWords(pattern: string): string {
  const runs = pattern.match(/[A-Za-z][A-Za-z ]*[A-Za-z]/g) ?? [];
  return runs.reduce((best, run) => (run.length > best.length ? run : best), '');
}

/** Texts of which a line holds one if the shape matches it: the longest that it spells out, or one for each branch. */
export function cuesOf(shape: string): string[] {
  let plain = shape.replace(/\\.|\[[^\]]*\]/g, '\n').replace(/\(\?:/g, '(');
  plain = plain.replace(/\([^()]*\)[?*]|[^)][?*]/g, '\n');
  const outside = (text: string): string => (text.includes('(') ? outside(text.replace(/\([^()]*\)/g, '\n')) : text);
  const common = outside(plain).includes('|') ? '' : longestWords(outside(plain));
  return common.length > 4 ? [common] : plain.split('|').map(longestWords);
}

/** What a hook needs of the filters, one on each line. */
export function filterBundle(): [string, string] {
  const lines = readBuiltInFilters().map((filter) =>
    JSON.stringify({ ...filter, description: '', examples: [], cues: filter.shapes?.flatMap(cuesOf) }),
  );
  return [join('rules', 'built-in-filters.json'), `[\n${lines.join(',\n')}\n]\n`];
}
