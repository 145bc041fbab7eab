import type { Grouping } from '../spend/groups.ts';

export interface Showing {
  /** What the user types to run tersel. */
  program: string;
  groupings: readonly Grouping[];
  isVerbose: boolean;
  /** The user has set a price, so the dollars are not at list prices. */
  hasOwnPrices: boolean;
  /** Takes a conversation's id. */
  titleOf: (id: string) => string | undefined;
}

/** What `replay` or `stats` has to say. The terminal and the page both show this, so they cannot disagree. */
export interface Screen {
  title: string;
  /** Whole sentences. The one that matters most is the `verdict`. */
  opening: string[];
  verdict: string;
  tables: Table[];
  steps: { text: string; command: string }[];
  notes: string[];
  /** The dollars that fill a bar. All tables share it, so that a small amount never looks large. */
  scale: number;
}

export interface Table {
  /** The title, and the names of the columns of figures. */
  head: string[];
  rows: TableRow[];
  /** Says what was left out. */
  note?: string;
}

export interface TableRow {
  cells: string[];
  /** The dollars that its bar shows. A negative amount is a loss. */
  bar?: number;
  /** What brings this cost about, in a few words. */
  cause?: string;
}

/** The part of a full bar that a row has, from 0 to 1. */
export function barLength({ bar = 0 }: TableRow, scale: number): number {
  return scale > 0 ? Math.min(1, Math.abs(bar) / scale) : 0;
}

export function largestBar(tables: readonly Table[]): number {
  return tables.flatMap(({ rows }) => rows).reduce((largest, { bar = 0 }) => Math.max(largest, Math.abs(bar)), 0);
}
