import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** A captured output, with the facts that an engineer needs from it. */
export interface Case {
  id: string;
  command: string;
  exitCode: number;
  output: string;
  keep: string[];
  /** A file view, which must come through unchanged. */
  exact?: boolean;
}

export interface Judged {
  id: string;
  before: number;
  after: number;
  facts: number;
  lost: string[];
  altered: boolean;
}

export interface Score {
  outputs: number;
  harmed: number;
  facts: number;
  factsLost: number;
  viewsAltered: number;
  grew: number;
  /** Percent of all tokens. */
  cut: number;
  /** The mean over outputs of 250 tokens or more, where a harmed one is charged for itself and for the original. */
  meanNetCut: number;
}

export function readCases(folder: string): Case[] {
  const ids = readdirSync(folder).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  return ids.sort().map((id) => ({ ...JSON.parse(read(`${id}.json`)), id, output: read(`${id}.txt`) }));
}

export function o200k(text: string): number {
  return countTokens(text, { disallowedSpecial: new Set() });
}

/** A fact that is a number must not be found inside a longer one. */
function states(text: string, fact: string): boolean {
  const uncoloured = text.replace(/\x1b\[[\d;?]*[A-Za-z]/g, '');
  return /^\d+$/.test(fact) ? uncoloured.split(/\D+/).includes(fact) : uncoloured.includes(fact);
}

export function judge({ id, output, keep, exact = false }: Case, shown: string): Judged {
  const facts = keep.filter((fact) => states(output, fact));
  const lost = facts.filter((fact) => !states(shown, fact));
  return {
    id,
    before: o200k(output),
    after: o200k(shown),
    facts: facts.length,
    lost,
    altered: exact && shown.trimEnd() !== output.trimEnd(),
  };
}

export function score(rows: readonly Judged[]): Score {
  const total = (list: readonly Judged[], of: (row: Judged) => number | boolean): number =>
    list.reduce((sum, row) => sum + Number(of(row)), 0);
  const isHarmed = ({ lost, altered }: Judged): boolean => altered || lost.length > 0;
  const percent = (share: number): number => Number((100 * share).toFixed(1));
  const large = rows.filter(({ before }) => before >= 250);
  return {
    outputs: rows.length,
    harmed: total(rows, isHarmed),
    facts: total(rows, ({ facts }) => facts),
    factsLost: total(rows, ({ lost }) => lost.length),
    viewsAltered: total(rows, ({ altered }) => altered),
    grew: total(rows, ({ before, after }) => after > before),
    cut: percent(1 - total(rows, ({ after }) => after) / total(rows, ({ before }) => before)),
    meanNetCut: percent(total(large, (row) => (isHarmed(row) ? 0 : 1) - row.after / row.before) / large.length),
  };
}
