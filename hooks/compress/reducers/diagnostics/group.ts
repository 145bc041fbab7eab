import { byFolder, commonFolder } from '../paths.ts';
import { groupBy, type Reducer } from '../reducer.ts';
import { type Diagnostic, readDiagnostics } from './parse.ts';

const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|‘[^’]*’|(?<=[ (])\d+\b/g;
const LEAST = 3;
/** Fewer wordings than this are each given in full, since each may be a fault of its own. */
const MANY_WORDINGS = 6;

const wordingOf = ({ message, notes }: Diagnostic): string => [message, ...notes].join('\n');

/** One kind: the first in full, then where the others are, with the names in which their wording differs. */
function describe(group: Diagnostic[], root: string): string[] {
  const [first, ...others] = group as [Diagnostic, ...Diagnostic[]];
  const base = wordingOf(first).match(QUOTED) ?? [];
  const place = (one: Diagnostic): [string, string] => {
    const differing = (wordingOf(one).match(QUOTED) ?? []).filter((part, at) => part !== base[at]);
    return [one.file.slice(root.length), [one.position, ...new Set(differing)].join(' ')];
  };
  const also = others.length > 0 ? [` also: ${byFolder(others.map(place)).join(' ')}`] : [];
  return [`${place(first).join('')}: ${first.message}`, ...first.details, ...also];
}

function kindsOf(diagnostics: Diagnostic[]): Diagnostic[][] {
  return [...groupBy(diagnostics, (one) => wordingOf(one).replace(QUOTED, '…')).values()].flatMap((kind) => {
    const wordings = [...groupBy(kind, wordingOf).values()];
    if (wordings.length < MANY_WORDINGS) return wordings;
    return [kind];
  });
}

export function describeAll(diagnostics: Diagnostic[]): string[] {
  const kinds = kindsOf(diagnostics);
  const folder = commonFolder(diagnostics.map(({ file }) => file));
  const root = folder.length * kinds.length > 40 ? folder : '';
  return [...(root ? [`[under ${root}]`] : []), ...kinds.flatMap((kind) => describe(kind, root))];
}

/** Groups the diagnostics of compilers, type checkers and linters by kind, at the place of the first. */
export const groupDiagnostics: Reducer = (lines, { search, tests }) => {
  if (search || (tests && (lines.join('\n').match(/\b(?:error|warning)\b/gi)?.length ?? 0) < LEAST)) return undefined;
  const diagnostics: Diagnostic[] = [];
  const rest: string[] = [];
  let first = -1;
  for (let at = 0; at < lines.length; ) {
    const found = readDiagnostics(lines, at);
    // In a test report a bare place belongs to the failure above it, and must not be moved.
    if (!found || (tests && !found.diagnostics.every(({ message }) => /^\W*(?:error|warning)\b/i.test(message)))) {
      rest.push(lines[at++] ?? '');
      continue;
    }
    if (first < 0) first = rest.length;
    for (const diagnostic of found.diagnostics) diagnostics.push(diagnostic);
    for (at = found.end; lines[at] === ''; ) at++;
  }
  if (diagnostics.length < LEAST) return undefined;
  const quotes = diagnostics.some(({ details, notes }) => details.length > notes.length);
  return {
    lines: [rest.slice(0, first), describeAll(diagnostics), rest.slice(first)].flat(),
    dropped: quotes
      ? 'source context'
      : kindsOf(diagnostics).length < new Set(diagnostics.map(wordingOf)).size
        ? 'repeated wording'
        : undefined,
  };
};
