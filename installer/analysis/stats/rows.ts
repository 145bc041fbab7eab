import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import { toMicroDollars } from '../figures.ts';
import { entryOf, type SpendRow } from '../spend/spend.ts';
import type { PricedRow, Row } from './report.ts';
import type { Worth } from './worth.ts';

/** More names than this share one row, so that memory stays bounded. */
const MAX_NAMES = 10_000;

export type Rows = Map<string, Row & { dollarsSaved: number }>;

function rowIn(rows: Rows, name: string): Row & { dollarsSaved: number } {
  const fits = rows.has(name) || rows.size < MAX_NAMES;
  const nothing = { calls: 0, rereads: 0, tokensSaved: 0, tokensSpent: 0, netTokensSaved: 0, dollarsSaved: 0 };
  return entryOf(rows, fits ? name : '(others)', (key) => ({ name: key, ...nothing }));
}

export function addTo(rows: Rows, name: string, entry: LedgerEntry, { saved, spent, dollars }: Worth): void {
  const row = rowIn(rows, name);
  if (entry.event === 'replace') row.calls++;
  if (entry.event === 'reread') row.rereads++;
  row.tokensSaved += saved;
  row.tokensSpent += spent;
  row.netTokensSaved += saved - spent;
  row.dollarsSaved += dollars;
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
