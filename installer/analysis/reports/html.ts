import { printable } from '../../../statusline/text.ts';
import { barLength, type Screen, type Table, type TableRow } from './screen.ts';

/** Marks a page as tersel's, so that it may be overwritten while a file of the user's may not. */
export const SIGNATURE = '<meta name="generator" content="tersel stats">';

const STYLE = `:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1.5rem }
h1 { margin: 0 0 .5rem } h2 { font-size: 1rem; margin: 0 } p { margin: .2rem 0 }
.verdict { font-size: 1.35rem; font-weight: 600; margin: .8rem 0 }
section { margin-top: 2rem; overflow-x: auto } aside, small { opacity: .75 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th { border-bottom: 1px solid #8886 } td { border-bottom: 1px solid #8882 }
th, td { padding: .15rem 0 .15rem 1rem; text-align: right; white-space: nowrap }
tr > :first-child { padding-left: 0; text-align: left } tr > :last-child { width: 16%; min-width: 4rem }
.bar { height: .9rem; background: #2a9d8f } .loss { background: #d1495b }
li { margin: .4rem 0 } code { display: block; width: fit-content; overflow-wrap: anywhere; padding: .1rem .5rem; background: #8882 }`;

export function escaped(text: string): string {
  return printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

const tagged = (tag: string, texts: readonly string[]): string =>
  texts.map((text) => `<${tag}>${escaped(text)}</${tag}>`).join('');

function rowHtml(row: TableRow, scale: number): string {
  const kind = (row.bar ?? 0) < 0 ? 'bar loss' : 'bar';
  const width = (100 * barLength(row, scale)).toFixed(1);
  const [name = '', ...figures] = row.cells;
  const cause = row.cause ? ` <small>${escaped(row.cause)}</small>` : '';
  return `<tr><td>${escaped(name)}${cause}</td>${tagged('td', figures)}<td><div class="${kind}" style="width: ${width}%"></div></td></tr>`;
}

function tableHtml({ head, rows, note }: Table, scale: number): string {
  return `<section><table><tr>${tagged('th', [...head, ''])}</tr>
${rows.map((row) => rowHtml(row, scale)).join('\n')}
</table>${note ? tagged('small', [note]) : ''}</section>`;
}

function stepsHtml({ steps }: Screen): string {
  const items = steps.map(({ text, command }) => `<li>${escaped(text)}${tagged('code', [command])}</li>`);
  return steps.length > 0 ? `<section><h2>Next steps</h2><ol>${items.join('\n')}</ol></section>` : '';
}

/** One page with no script, which loads nothing. The notes qualify the verdict, so the long tables come after them. */
export function toHtml(screen: Screen): string {
  const { title, opening, verdict, tables, notes, scale } = screen;
  const shown = tables.filter(({ rows }) => rows.length > 0);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${SIGNATURE}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
${tagged('p', opening)}
<p class="verdict">${escaped(verdict)}</p>
<aside>${tagged('p', notes)}</aside>
${stepsHtml(screen)}
${shown.map((one) => tableHtml(one, scale)).join('\n')}
</html>
`;
}
