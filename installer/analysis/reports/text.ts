import { printable } from '../../../statusline/text.ts';
import type { Terminal } from '../../cli/terminal.ts';
import { barLength, type Screen, type Table } from './screen.ts';
import { table } from './table.ts';

const BAR_WIDTH = 20;

/** A loss has another shade as well as another colour, so that it shows without colour too. */
export function tableLines({ head, rows, note }: Table, scale: number, paint: Terminal['paint']): string[] {
  const bars = rows.map((row) => {
    const cells = Math.round(barLength(row, scale) * BAR_WIDTH);
    const bar = (row.bar ?? 0) < 0 ? paint('red', '░'.repeat(cells)) : paint('green', '█'.repeat(cells));
    if (row.cause) return `${bar}${' '.repeat(BAR_WIDTH - cells)}  ${paint('dim', row.cause)}`;
    return cells > 0 ? bar : '';
  });
  const cells = rows.map((row) => row.cells);
  const [heading = '', ...lines] = table(head, cells, bars);
  return [paint('bold', heading), ...lines, ...(note ? [`  ${note}`] : [])];
}

export function toText({ opening, verdict, tables, steps, notes, scale }: Screen, paint: Terminal['paint']): string[] {
  const stepLines = steps.flatMap(({ text, command }, at) => [
    `  ${at + 1}. ${text}`,
    `     ${paint('green', command)}`,
  ]);
  const blocks = [
    [...opening.map(printable), paint('bold', verdict)],
    ...tables.filter(({ rows }) => rows.length > 0).map((one) => tableLines(one, scale, paint)),
    steps.length > 0 ? [paint('bold', 'Next steps'), ...stepLines] : [],
    notes.map((note) => paint('dim', printable(note))),
  ];
  return blocks.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines));
}
