import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import type { Worth } from '../../../hooks/levers/worth.ts';
import { entryOf, toMicroDollars } from '../figures.ts';
import type { SpendRow } from '../spend/spend.ts';
import type { PricedRow, Reread, Row } from './report.ts';

type Cause = Pick<LedgerEntry, 'label' | 'steps'>;

/** An original is read back soon or never, so only the latest are remembered. */
const REMEMBERED_ORIGINALS = 8192;
/** A ledger that names more reducers than this is damaged. */
const MAX_REDUCERS = 10_000;

/** Returns a function to be given every entry in order. It answers with the replacement that the entry is about. */
export function trackOriginals(): (entry: LedgerEntry) => Cause | undefined {
  const causes = new Map<string, Cause>();
  return ({ event, original, shortened, label, steps }) => {
    if (event !== 'replace') return original === undefined ? undefined : causes.get(original);
    const cause = { label, steps };
    for (const id of [original, shortened]) if (id !== undefined) causes.set(id, cause);
    while (causes.size > REMEMBERED_ORIGINALS) causes.delete(causes.keys().next().value ?? '');
    return cause;
  };
}

export function countOriginal(reducers: Map<string, Reread>, steps: readonly string[], entry: LedgerEntry): void {
  for (const reducer of steps) {
    // Nearly every output is scrubbed, and scrubbing drops nothing that could be missed.
    if (reducer === 'scrub' || (reducers.size >= MAX_REDUCERS && !reducers.has(reducer))) continue;
    const row = reducers.get(reducer) ?? { reducer, originals: 0, rereads: 0, tokens: 0 };
    if (row.originals + row.rereads === 0) reducers.set(reducer, row);
    if (entry.event === 'replace') row.originals++;
    else {
      row.rereads++;
      row.tokens += entry.tokensAfter;
    }
  }
}

/** More names than this share one row, so that memory stays bounded. */
const MAX_NAMES = 10_000;

export type Sums = Omit<PricedRow, 'dollarsSpent'>;
export type Rows = Map<string, Sums>;

function noSums(name: string): Sums {
  return { name, calls: 0, rereads: 0, tokensSaved: 0, tokensSpent: 0, netTokensSaved: 0, dollarsSaved: 0 };
}

export function rowIn(rows: Rows, name: string): Sums {
  return rows.get(name) ?? entryOf(rows, rows.size < MAX_NAMES ? name : '(others)', noSums);
}

export function sumsOf({ event }: LedgerEntry, { saved, spent, dollars }: Worth): Sums {
  return {
    name: '',
    calls: Number(event === 'replace'),
    rereads: Number(event === 'reread'),
    tokensSaved: saved,
    tokensSpent: spent,
    netTokensSaved: saved - spent,
    dollarsSaved: dollars,
  };
}

export function addTo(row: Sums, more: Sums): void {
  row.calls += more.calls;
  row.rereads += more.rereads;
  row.tokensSaved += more.tokensSaved;
  row.tokensSpent += more.tokensSpent;
  row.netTokensSaved += more.netTokensSaved;
  row.dollarsSaved += more.dollarsSaved;
}

export const bestFirst = (a: Row, b: Row): number => b.netTokensSaved - a.netTokensSaved;

/** Puts what was spent beside what was saved. A name that has only one of the two gets a row as well. */
export function withSpend(rows: Rows, spent: readonly SpendRow[]): PricedRow[] {
  const dollars = new Map(spent.map((row) => [rowIn(rows, row.name), row.dollars]));
  return [...rows.values()].map((row) => ({
    ...row,
    dollarsSaved: toMicroDollars(row.dollarsSaved),
    dollarsSpent: dollars.get(row) ?? null,
  }));
}
