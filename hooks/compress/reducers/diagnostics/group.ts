import { groupBy, type Reducer } from '../../reducer.ts';
import { byFolder } from '../paths.ts';
import { type Diagnostic, readDiagnostics } from './parse.ts';

const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|‘[^’]*’|(?<=[ (])\d+\b/g;
/** Lines between diagnostics that only repeat which file, module or package the next ones are in, or count the last. */
const DIVIDER = /^(?:\s*|\*{13} Module \S+|# [\w.-]+\/\S+|\d+ (?:warnings?|errors?)(?: and \d+ errors?)? generated\.)$/;
const LEAST = 3;
/** Fewer wordings than this are each given in full, since each may be a fault of its own. */
const MANY_WORDINGS = 6;

const wordingOf = ({ message, notes }: Diagnostic): string => [message, ...notes].join('\n');

const namesIn = (diagnostic: Diagnostic): string[] => wordingOf(diagnostic).match(QUOTED) ?? [];

/** One kind: the first in full, then where the others are, with the names that they have in place of the first's. */
function describe(group: Diagnostic[]): string[] {
  const [first, ...others] = group as [Diagnostic, ...Diagnostic[]];
  const shown = [`${first.file}${first.position}: ${first.message}`, ...first.details];
  if (others.length === 0) return shown;
  const base = namesIn(first);
  const names = others.map(namesIn);
  const columnAt = (slot: number): string => [base, ...names].map((own) => own[slot]).join('\n');
  // A name that a message gives twice is listed once.
  const varying = [...base.keys()].filter((slot) => names.some((own) => own[slot] !== base[slot]));
  const slots = [...groupBy(varying, columnAt).values()].map(([slot = 0]) => slot);
  const places = others.map((one, at): [string, string] => [
    one.file,
    [one.position, ...slots.map((slot) => names[at]?.[slot])].join(' '),
  ]);
  const replaced = slots.length > 0 ? `, with other words for ${slots.map((slot) => base[slot]).join(' ')},` : '';
  return [...shown, ` same message${replaced} at: ${byFolder(places).join(' ')}`];
}

function kindsOf(diagnostics: Diagnostic[]): Diagnostic[][] {
  return [...groupBy(diagnostics, (one) => wordingOf(one).replace(QUOTED, '…')).values()].flatMap((kind) => {
    const wordings = [...groupBy(kind, wordingOf).values()];
    return wordings.length < MANY_WORDINGS ? wordings : [kind];
  });
}

export function describeAll(diagnostics: Diagnostic[]): string[] {
  return kindsOf(diagnostics).flatMap(describe);
}

/** In a test report a bare place belongs to the failure above it, and must not be moved. */
const hasSeverity = ({ message }: Diagnostic): boolean => /^\W*(?:error|warning)\b/i.test(message);

/**
 * Groups the diagnostics of compilers, type checkers and linters by kind. Any other line may be a heading, such as a
 * package's name or "Entering directory", so no diagnostic moves across one.
 */
export const groupDiagnostics: Reducer = (lines, { tests }) => {
  const out: string[][] = [];
  let quotes = false;
  for (let start = 0; start < lines.length; ) {
    const diagnostics: Diagnostic[] = [];
    let end = start;
    for (let found = readDiagnostics(lines, end); found; found = readDiagnostics(lines, end)) {
      if (tests && !found.diagnostics.every(hasSeverity)) break;
      for (const diagnostic of found.diagnostics) diagnostics.push(diagnostic);
      end = found.end;
      let next = end;
      while (next < lines.length && DIVIDER.test(lines[next] ?? '')) next++;
      if (readDiagnostics(lines, next)) end = next;
    }
    end = Math.max(end, start + 1);
    const grouped = diagnostics.length >= LEAST;
    quotes ||= grouped && diagnostics.some(({ details, notes }) => details.length > notes.length);
    // A divider above the group would seem to hold for all of it.
    if (grouped && DIVIDER.test(out.at(-1)?.join() || 'none')) out.pop();
    out.push(grouped ? describeAll(diagnostics) : lines.slice(start, end));
    start = end;
  }
  return { lines: out.flat(), dropped: quotes ? 'quoted code' : 'repeated messages' };
};
