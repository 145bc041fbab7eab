import { escaped } from '../installer/analysis/reports/html.ts';

const CELL_WIDTH = 8.4;
const LINE_HEIGHT = 19;
const PADDING = 20;
const GREEN = '#56d364';
const BAR = /█+$/;

/** Each word is placed by its column, so that the tables line up in any font. */
function lineSvg(line: string, y: number, style: string): string {
  const xOf = (column: number): string => (PADDING + column * CELL_WIDTH).toFixed(1);
  const widthOf = (text: string): string => (text.length * CELL_WIDTH).toFixed(1);
  const pieces = [...line.replace(BAR, '').matchAll(/\S+(?: \S+)*/g)].map(
    ({ 0: text, index }) =>
      `<text x="${xOf(index)}" y="${y}" textLength="${widthOf(text)}"${style}>${escaped(text)}</text>`,
  );
  const bar = BAR.exec(line);
  if (bar)
    pieces.push(`<rect x="${xOf(bar.index)}" y="${y - 11}" width="${widthOf(bar[0])}" height="12" fill="${GREEN}"/>`);
  return pieces.join('');
}

/** A heading is a line that the indented lines below it belong to. */
function styleOf(line: string, next = ''): string {
  if (line.startsWith('$ ') || line.startsWith('     ')) return ` fill="${GREEN}"`;
  return /^\S/.test(line) && next.startsWith('  ') ? ' font-weight="bold"' : '';
}

/** A picture of a terminal in which `command` printed `output`. */
export function screenPicture(command: string, output: string): string {
  const lines = [`$ ${command}`, ...output.trimEnd().split('\n')];
  const width = Math.ceil(2 * PADDING + CELL_WIDTH * Math.max(...lines.map(({ length }) => length)));
  const size = `width="${width}" height="${2 * PADDING + LINE_HEIGHT * lines.length}"`;
  const body = lines.map((line, at) => lineSvg(line, PADDING + LINE_HEIGHT * at + 14, styleOf(line, lines[at + 1])));
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="ui-monospace, Menlo, Consolas, monospace" font-size="14">
<title>${escaped(`${command}: ${lines[1]} ${lines[2]}`)}</title>
<rect ${size} rx="8" fill="#161b22"/>
<g fill="#e6edf3">
${body.filter(Boolean).join('\n')}
</g>
</svg>
`;
}
