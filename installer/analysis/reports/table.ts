import { fitted, widthOf } from '../../../statusline/text.ts';
import type { Terminal } from '../../cli/terminal.ts';

/** The start of a conversation's id and of its title fit. */
const NAME_WIDTH = 52;
const BAR_WIDTH = 20;

/** A name, then figures aligned on the right. `bars` go last, one for each row. */
export function table(head: readonly string[], rows: readonly (readonly string[])[], bars: string[] = []): string[] {
  const lines = [head, ...rows].map(([name = '', ...figures], at) => [
    at === 0 ? name : `  ${fitted(name, NAME_WIDTH)}`,
    ...figures,
  ]);
  const widths = head.map((_, at) => lines.reduce((width, cells) => Math.max(width, widthOf(cells[at] ?? '')), 0));
  return lines.map((cells, row) => {
    const padded = cells.map((cell, at) => {
      const gap = ' '.repeat((widths[at] ?? 0) - widthOf(cell));
      return at === 0 ? cell + gap : gap + cell;
    });
    return [...padded, bars[row - 1] ?? ''].join('  ').trimEnd();
  });
}

/** A loss has another shade as well as another colour, so that it shows without colour too. */
export function barsFor(values: readonly number[], paint: Terminal['paint']): string[] {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return values.map((value) => {
    const cells = value === 0 ? 0 : Math.max(1, Math.round((Math.abs(value) / largest) * BAR_WIDTH));
    return value < 0 ? paint('red', '░'.repeat(cells)) : paint('green', '█'.repeat(cells));
  });
}
