import { fitted, printable } from '../../../statusline/text.ts';
import { grouped } from '../../cli/terminal.ts';
import { dollars, percent } from '../figures.ts';
import type { Saving } from '../simulation/saving.ts';
import type { PricesUsed } from '../simulation/sources.ts';
import { clientNamed } from '../spend/client.ts';
import type { Grouping } from '../spend/groups.ts';
import type { Spend } from '../spend/spend.ts';
import { shortId } from '../spend/titles.ts';
import type { Showing, Table } from './screen.ts';

const NAMES_WIDTH = 50;

export const QUOTA_NOTE = 'On a subscription these dollars are not your bill, but stand for quota.';

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function periodOf({ from, to }: Pick<Spend, 'from' | 'to'>): string {
  if (from === null) return 'At an unrecorded time';
  return from === to ? `On ${from}` : `From ${from} to ${to}`;
}

export function rowName(name: string, grouping: Grouping, all: readonly { name: string }[], showing: Showing): string {
  if (grouping === 'client') return clientNamed(name).name;
  const title = grouping === 'conversation' && showing.titleOf(name);
  return title ? `${shortId(name, all)}  ${title}` : name;
}

/** Says which part of a spend is less certain than the rest. */
export function spendNotes({ unknownModels, estimatedDollars }: Spend, isVerbose: boolean): string[] {
  const unknown = dollars(unknownModels.reduce((sum, row) => sum + row.dollars, 0));
  const names = fitted(unknownModels.map(({ name }) => name).join(', '), NAMES_WIDTH);
  const estimated = dollars(estimatedDollars);
  return [
    ...(unknownModels.length > 0 ? [`${unknown} is for unknown models, which got the flat prices: ${names}.`] : []),
    ...(estimatedDollars > 0 ? [`${estimated} is an estimate, for transcripts that lack some token counts.`] : []),
    ...(isVerbose
      ? ['The spend lacks the requests that a client does not record, such as titles and most compactions.']
      : []),
  ];
}

function priceNote({ kind, date, flat, unknownModels }: PricesUsed): string[] {
  const ratios = `A cached token costs ${flat.cacheRead}, a new one ${flat.cacheWrite} and an output token ${flat.output}, times $${flat.input} a million.`;
  if (kind === 'flat') return ['Prices are flat, and the cache never expires.', ratios];
  const listed = `Prices are each model's list prices of ${date}, under any that you have set.`;
  if (unknownModels.length === 0) return [listed];
  return [listed, `These models are unknown, and got the flat prices: ${printable(unknownModels.join(', '))}.`, ratios];
}

export function simulationNote(prices: PricesUsed): string[] {
  return [
    'This is a simulation of recorded behaviour. No model ran, so it says nothing about the quality of answers.',
    'The savings are net of look-ups: a fact that was dropped and later used costs a request, plus its record.',
    'Each carry is also charged the re-reading that follows real compactions: 9,000 tokens, in 2.5 requests.',
    ...priceNote(prices),
  ];
}

export function savingsTable(title: string, rows: [name: string, saving: Saving][]): Table {
  return {
    head: [title, 'bill saved', 'median', 'worst case', 'cost more', 'look-ups/100 requests'],
    rows: rows.map(([name, { saved, median, worst, dearer, lookUpsPer100Requests }]) => ({
      cells: [name, ...[saved, median, worst.saved].map(percent), grouped(dearer), lookUpsPer100Requests.toFixed(1)],
    })),
  };
}
