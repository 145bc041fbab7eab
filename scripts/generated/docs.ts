import { readFileSync } from 'node:fs';
import { SCHEMA } from '../../hooks/state/schema.ts';

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

function settingsTable(): string {
  const rows = Object.entries(SCHEMA).map(([key, one]) => [
    `\`${key}\`<br>\`${one.env}\``,
    `\`${JSON.stringify(one.default)}\``,
    one.about + (one.userOnly ? " A project's file cannot set it." : ''),
  ]);
  return table(['Key and variable', 'Default', 'Meaning'], rows);
}

/** The page with new text between `<!-- generated: name -->` and `<!-- end -->`. */
function withSection(path: string, name: string, text: string): [string, string] {
  const page = readFileSync(path, 'utf8');
  const opener = `<!-- generated: ${name} -->\n`;
  const start = page.indexOf(opener);
  const end = page.indexOf('<!-- end -->', start);
  if (start < 0 || end < 0) throw new Error(`${path} has lost the markers of its "${name}" section. Put them back.`);
  return [path, `${page.slice(0, start)}${opener}${text}\n${page.slice(end)}`];
}

export function docSections(): [string, string][] {
  return [withSection('docs/settings.md', 'settings', settingsTable())];
}
