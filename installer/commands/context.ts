import { relative } from 'node:path';
import { featuresOf } from '../../clients/features.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { contextFiles, type Loaded } from '../../clients/shared/context/files.ts';
import { total } from '../../clients/shared/inventory/parts.ts';
import type { Part } from '../../clients/shared/inventory/types.ts';
import type { Client } from '../../clients/types.ts';
import { plural } from '../../hooks/compress/shape.ts';
import { estimateTokens } from '../../hooks/compress/tokens.ts';
import { styleOf } from '../../hooks/levers/rules/decide.ts';
import { type Machine, projectRoot } from '../../hooks/platform/machine.ts';
import { DAY_MS } from '../../hooks/platform/time.ts';
import { loadSettings } from '../../hooks/settings/load.ts';
import { RULES_TITLE, renderReminder, renderRules } from '../../rules/text.ts';
import { printable } from '../../statusline/text.ts';
import { figureOf, legendOf } from '../analysis/context/figures.ts';
import { lastUseOf } from '../analysis/context/history.ts';
import { findRepeats, type Repeat } from '../analysis/context/repeated-lines.ts';
import { measureServers, SERVER_FLAGS } from '../analysis/context/servers.ts';
import { type Stock, takeStock } from '../analysis/context/stock.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { columns, grouped, withTilde } from '../cli/terminal.ts';
import { detect } from '../install/program/detect.ts';
import { type Installation, readRecord } from '../install/record/record.ts';
import { readSelection } from '../install/record/selection.ts';

/** An older use is not worth the reading. */
const DAYS_SEARCHED = 90;

interface Line extends Pick<Part, 'name' | 'tokens' | 'basis' | 'deferred' | 'path'> {
  kind: Loaded['kind'] | Part['kind'];
  /** `null` for what can be used and was not. */
  lastUsed?: string | null;
  problem?: string;
}

interface Bill {
  client: string;
  name: string;
  /** Of the items alone. */
  tokens: number;
  /** The files, and tersel's own texts. */
  items: Line[];
  loadedTwice: Repeat[];
  /** What else the client sends. */
  parts: Line[];
  total: number;
  /** Why the parts are missing. */
  problem?: string;
}

const bySize = (a: Line, b: Line): number => (b.tokens ?? 0) - (a.tokens ?? 0);

/** What a live client's hooks add: the reminder, and the rules unless a file has them. */
function hookTexts(machine: Machine, files: Loaded[]): { name: string; kind: 'tersel'; text: string }[] {
  const settings = loadSettings(machine);
  if (settings.defaultMode === 'off') return [];
  const style = styleOf(settings);
  const inFile = files.some(({ text }) => text.includes(RULES_TITLE));
  return [
    { name: 'rules, from a hook', kind: 'tersel', text: inFile ? '' : renderRules(style) },
    { name: 'reminder, once more for each prompt', kind: 'tersel', text: renderReminder(style) },
  ];
}

function linesOf({ parts, history }: Stock): Line[] {
  return parts.flatMap((part) => {
    const { kind, name, tokens, basis, deferred, path, usedAs } = part;
    const time = lastUseOf(part, history);
    const lastUsed = time === undefined ? usedAs && null : new Date(time).toISOString();
    return kind === 'setting' ? [] : [{ name, kind, tokens, basis, deferred: deferred || undefined, path, lastUsed }];
  });
}

function billOf(client: Client, machine: Machine, installation?: Installation, stock?: Stock): Bill {
  const nameOf = (path: string): string => {
    const inProject = relative(projectRoot(machine), path);
    return inProject.startsWith('..') ? withTilde(path, machine.home) : inProject;
  };
  const home = installation?.root ?? client.home?.(machine);
  const files = contextFiles(client, machine, home).map((one) => ({ name: nameOf(one.path), ...one }));
  const texts = [...files, ...(installation && featuresOf(client).shell ? hookTexts(machine, files) : [])];
  const lines = stock ? linesOf(stock) : [];
  const items = texts
    .map(({ text, ...item }): Line => {
      // The client's own listing of a skill knows better than its file what is sent.
      const listed = lines.find(({ path }) => 'path' in item && path === item.path);
      return { tokens: estimateTokens(text), ...listed, ...item };
    })
    .filter((item) => item.tokens !== 0 || item.problem)
    .sort(bySize);
  const parts = lines.filter(({ path, tokens }) => !path && tokens !== 0).sort(bySize);
  return {
    client: client.id,
    name: client.name,
    tokens: total(items),
    items,
    loadedTwice: findRepeats(texts),
    parts,
    total: total([...items, ...parts]),
    problem: stock?.problem,
  };
}

function describeUse({ lastUsed }: Line): string {
  if (!lastUsed) return lastUsed === null ? 'no use found' : '';
  const days = Math.floor((Date.now() - Date.parse(lastUsed)) / DAY_MS);
  return days < 1 ? 'used today' : `used ${plural(days, 'day')} ago`;
}

function describe(bill: Bill, { terminal: { paint } }: Invocation): string[] {
  const rows = [...bill.items, ...bill.parts].sort(bySize).map((line) => {
    const name = printable(line.name) + (line.deferred ? ' (name only)' : '');
    return [figureOf(line), line.kind, name, line.problem ?? describeUse(line)];
  });
  return [
    `${paint('bold', bill.name)}: about ${grouped(bill.total)} tokens on every request`,
    ...columns(rows),
    ...bill.loadedTwice.map(({ first, second, tokens }) => {
      const where = first === second ? `within ${first}` : `in ${first} and ${second}`;
      return `  ${paint('yellow', 'loaded twice')}: about ${grouped(tokens)} tokens ${where}`;
    }),
    ...(bill.problem ? [`  ${paint('yellow', 'only files are counted')}: ${printable(bill.problem)}`] : []),
    '',
  ];
}

function closingLines(bills: Bill[], program: string): string[] {
  if (bills.length === 0) return ['No client loads a memory file, rule file or skill here.'];
  const filesOnly = bills.filter(({ parts }) => parts.length === 0).map(({ name }) => name);
  return [
    ...legendOf(bills.flatMap(({ parts }) => parts)),
    ...(filesOnly.length > 0
      ? [`The client's own prompt and tools are not counted for: ${filesOnly.join(', ')}.`]
      : []),
    `Tokens are estimated. "${program} trim" and "${program} compress-md --all --dry-run" show what could go.`,
  ];
}

async function run(invocation: Invocation): Promise<number> {
  const { machine, terminal, has } = invocation;
  const { only } = readSelection(invocation);
  const record = readRecord(machine);
  const installed = (client: Client): Installation | undefined =>
    record.installations.find((one) => one.client === client.id && !one.project);
  const chosen = only.length > 0 ? only : CLIENTS.filter((client) => installed(client) || detect(client, machine));
  const stocks = chosen.flatMap((client) => takeStock(machine, client, record, DAYS_SEARCHED) ?? []);
  if (has('start-servers')) await measureServers(machine, stocks);
  const stockOf = (client: Client): Stock | undefined => stocks.find((stock) => stock.client === client);
  const clients = (chosen.length > 0 ? chosen : CLIENTS)
    .map((client) => billOf(client, machine, installed(client), stockOf(client)))
    .filter((bill) => only.length > 0 || bill.items.length + bill.parts.length > 0 || bill.problem)
    .sort((a, b) => b.total - a.total);
  terminal.report({ estimated: true, clients }, () => [
    ...clients.flatMap((bill) => describe(bill, invocation)),
    ...closingLines(clients, invocation.program),
  ]);
  return 0;
}

export const context: Subcommand = {
  name: 'context',
  about: 'Show what every request in this project pays for, largest first',
  flags: { only: { about: 'Only this client, detected or not (repeatable)', value: '<id>' }, ...SERVER_FLAGS },
  example: 'tersel context',
  run,
};
