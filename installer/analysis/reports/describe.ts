import { printable } from '../../../statusline/text.ts';
import { grouped } from '../../cli/terminal.ts';
import type { PricesUsed } from '../simulation/prices-used.ts';
import type { Saving } from '../simulation/saving.ts';
import type { Table } from './screen.ts';
import { percent } from './table.ts';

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
