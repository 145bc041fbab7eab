import { countBy } from '../shape.ts';
import type { Reducer } from './reducer.ts';

const ABSOLUTE = /(?<![\w./:-])(?:file:\/\/)?(?:\/[\w.@+-]+){2,12}(?=\/)/g;
const LEADING = /^(?:\/[\w.@+-]+){2,12}(?=\/)/gm;
const NAME = '$P';
/** What the name costs each time, and its definition once, in characters. */
const [USE_COST, DEFINITION_COST] = [10, 40];

/** Names the long folder that pays best, in a form that is also valid shell. */
export const namePrefix: Reducer = (lines, { search }) => {
  // The text of a hit is source, so there only the file's name is shortened.
  const paths = search ? LEADING : ABSOLUTE;
  const text = lines.join('\n');
  if (text.includes(NAME)) return undefined;
  const gains = new Map<string, number>();
  for (const [folder, count] of countBy(text.match(paths) ?? [])) {
    for (let end = folder.length; end > USE_COST; end = folder.lastIndexOf('/', end - 1)) {
      const prefix = folder.slice(0, end);
      gains.set(prefix, (gains.get(prefix) ?? -end - DEFINITION_COST) + count * (end - USE_COST));
    }
  }
  const [prefix, gain] = [...gains].reduce((best, one) => (one[1] > best[1] ? one : best), ['', 0]);
  if (gain <= 0) return undefined;
  const named = text.replace(paths, (folder) =>
    `${folder}/`.startsWith(`${prefix}/`) ? NAME + folder.slice(prefix.length) : folder,
  );
  return { lines: [`[${NAME}=${prefix}]`, ...named.split('\n')] };
};
