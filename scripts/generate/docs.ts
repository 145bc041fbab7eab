import { readFileSync } from 'node:fs';
import { featuresOf } from '../../clients/features.ts';
import { CLIENTS, GENERIC_CLIENT } from '../../clients/registry.ts';
import type { Client } from '../../clients/types.ts';
import { SCHEMA, variableOf } from '../../hooks/settings/schema.ts';

/** Padded as the formatter pads it, so that the drift check and the lint agree. */
export function table(header: string[], rows: string[][]): string {
  const [head = [], ...body] = [header, ...rows].map((cells) => cells.map((cell) => cell.replaceAll('|', '\\|')));
  const widths = head.map((_, at) => Math.max(3, ...[head, ...body].map((cells) => cells[at]?.length ?? 0)));
  const line = (cells: string[]): string => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}

function settingsTable(): string {
  const rows = Object.entries(SCHEMA).map(([key, one]) => [
    `\`${key}\`${one.userOnly ? '†' : ''}<br>\`${variableOf(key)}\``,
    `\`${JSON.stringify(one.default)}\``,
    [one.about, one.choices?.map((word) => `\`${word}\``).join('/')].filter(Boolean).join(' Values: '),
  ]);
  return table(['Key and variable', 'Default', 'Meaning'], rows);
}

const CARRY_WORDS = { 'in-place': 'automatic', 'next-conversation': 'handover', none: '-' };

/** A row for each client with hooks, and a sentence for the others. */
function clientsTable(): string {
  const rows = CLIENTS.filter(({ dialect }) => dialect).map((client) => {
    const { shell = 'MCP only' } = featuresOf(client);
    const carry = CARRY_WORDS[client.dialect?.capabilities.carry ?? 'none'];
    return [client.name, `\`${client.id}\``, shell === true ? 'yes' : shell, carry];
  });
  const others = CLIENTS.filter(({ dialect }) => !dialect).map(({ id }) => `\`${id}\``);
  return `${table(['Client', 'Id', 'Shorter output', 'Carry'], rows)}\n\nThese get only the rules: ${others.join(', ')}.`;
}

const CARRIES = {
  'in-place': 'carried automatically',
  'next-conversation': 'carried to a new conversation on request',
  none: '-',
};

function shortRow(client: Client): string[] {
  const { shell = '-' } = featuresOf(client);
  const carry = client.dialect?.capabilities.carry ?? 'none';
  return [client.name, `\`${client.id}\``, shell === true ? 'shortened' : shell, CARRIES[carry]];
}

/** A row for each client whose hooks were tested for real, and a sentence for each group of the others. */
function clientsSummary(): string {
  const real = CLIENTS.filter(({ tested }) => tested === 'real client');
  const untested = CLIENTS.filter((client) => !real.includes(client) && client !== GENERIC_CLIENT);
  const namesOf = (clients: Client[]): string => new Intl.ListFormat('en-GB').format(clients.map(({ name }) => name));
  return [
    table(['Client', 'Id', 'Tool output', 'Long history'], real.filter(({ dialect }) => dialect).map(shortRow)),
    '',
    `${namesOf(real.filter(({ dialect }) => !dialect))} were run too, and get only the rules.`,
    `These are supported too, but were not run: ${namesOf(untested)}.`,
  ].join('\n');
}

/** The page with new text between `<!-- generated: name -->` and `<!-- end -->`. */
export function withSection(path: string, name: string, text: string): [string, string] {
  const page = readFileSync(path, 'utf8');
  const opener = `<!-- generated: ${name} -->\n`;
  const start = page.indexOf(opener);
  const end = page.indexOf('<!-- end -->', start);
  if (start < 0 || end < 0) throw new Error(`${path} has lost the markers of its "${name}" section. Put them back.`);
  return [path, `${page.slice(0, start)}${opener}${text}\n${page.slice(end)}`];
}

export function docSections(): [string, string][] {
  return [
    withSection('docs/settings.md', 'settings', settingsTable()),
    withSection('docs/clients.md', 'clients', clientsTable()),
    withSection('README.md', 'clients', clientsSummary()),
  ];
}
