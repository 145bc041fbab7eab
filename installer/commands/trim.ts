import { INVENTORIES } from '../../clients/inventories.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { total } from '../../clients/shared/inventory/parts.ts';
import { plural } from '../../hooks/compress/shape.ts';
import { printable } from '../../statusline/text.ts';
import { withDollars } from '../analysis/context/dollars.ts';
import { figureOf, legendOf } from '../analysis/context/figures.ts';
import { RECENT_DAYS } from '../analysis/context/history.ts';
import { obstacleOf, type Proposal, proposalsOf } from '../analysis/context/proposals.ts';
import { measureServers, SERVER_FLAGS } from '../analysis/context/servers.ts';
import { type Stock, takeStock } from '../analysis/context/stock.ts';
import { dollars } from '../analysis/figures.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { askYesNo, canAsk } from '../cli/question.ts';
import { columns, grouped } from '../cli/terminal.ts';
import { type Job, type JobResult, runJobs } from '../install/jobs/run-jobs.ts';
import { trimJob } from '../install/jobs/trim-job.ts';
import { installationAt } from '../install/plan/plan.ts';
import type { Item } from '../install/plan/trimmed.ts';
import { detect } from '../install/program/detect.ts';
import { loadRecord } from '../install/recognise/load.ts';
import type { InstallRecord } from '../install/record/record.ts';
import { CHANGE_FLAGS, readSelection, type Selection, selectInstalled } from '../install/record/selection.ts';
import { describeJob, reportJobs } from '../install/report/report.ts';

const isCalled = (word: string, { kind, name }: Item): boolean => [kind, name, `${kind}:${name}`].includes(word);

/** The operands name items here, so only `--only` chooses clients. */
function selectClients(invocation: Invocation): Selection {
  return readSelection({ ...invocation, operands: [] });
}

/** Without operands, every item is meant. */
function isNamed({ operands }: Invocation, item: Item): boolean {
  return operands.length === 0 || operands.some((word) => isCalled(word, item));
}

function assertNamesMatch({ operands }: Invocation, items: Item[], what: string): void {
  const stray = operands.find((word) => !items.some((item) => isCalled(word, item)));
  if (stray) throw new UsageError(`"${stray}" is not the name or the kind of anything ${what}.`);
}

/** Proposals that give up the same thing are shown, and asked about, together. */
function groupsOf(proposals: Proposal[]): Proposal[][] {
  const losses = [...new Set(proposals.map(({ givesUp }) => givesUp))];
  return losses.map((loss) => proposals.filter(({ givesUp }) => givesUp === loss));
}

function describeGroup(group: Proposal[]): string[] {
  const worthOf = (one: Proposal): string[] =>
    one.dollars ? [`about ${dollars(one.dollars)} in ${RECENT_DAYS} days`] : [];
  const rows = group.map((one) => [figureOf(one), one.kind, printable(one.name), one.action, ...worthOf(one)]);
  return [...columns(rows), `${' '.repeat(9)}Given up: ${group[0]?.givesUp}`];
}

function headingOf({ terminal: { paint } }: Invocation, stock: Stock, proposals: Proposal[]): string {
  const name = paint('bold', stock.client.name);
  const obstacle = obstacleOf(stock);
  if (obstacle) return `${name}: nothing is proposed. ${printable(obstacle)}`;
  const basis = `${plural(stock.history.conversations.length, 'conversation')} of the last ${RECENT_DAYS} days`;
  if (proposals.length === 0) return `${name}: nothing to trim, going by ${basis}.`;
  return `${name}: about ${grouped(total(proposals))} tokens could go from each request, going by ${basis}`;
}

function chooseStocks(invocation: Invocation): Stock[] {
  const { machine } = invocation;
  const { only } = selectClients(invocation);
  const other = only.find(({ id }) => !INVENTORIES[id]);
  if (other)
    throw new UsageError(`trim has nothing for ${other.name}. It covers: ${Object.keys(INVENTORIES).join(', ')}.`);
  const { record } = loadRecord(machine);
  const isInstalled = (id: string): boolean => record.installations.some(({ client }) => client === id);
  const clients = only.length > 0 ? only : CLIENTS.filter((one) => isInstalled(one.id) || detect(one, machine));
  return clients.flatMap((client) => takeStock(machine, client, record) ?? []);
}

/** Shows each group of proposals, and returns those that the user agrees to. If the input ends, that is none. */
async function ask(invocation: Invocation, stocks: Stock[], offered: Map<Stock, Proposal[]>): Promise<Proposal[]> {
  const { print } = invocation.terminal;
  const agreed: Proposal[] = [];
  print(...legendOf([...offered.values()].flat()));
  for (const stock of stocks) {
    const proposals = offered.get(stock) ?? [];
    print(headingOf(invocation, stock, proposals));
    for (const group of groupsOf(proposals)) {
      print(...describeGroup(group));
      const answer = stock.installation ? await askYesNo('Make this change?') : false;
      if (answer === undefined) return [];
      if (answer) agreed.push(...group);
    }
    print('');
  }
  return agreed;
}

function jobsFor(invocation: Invocation, stocks: Stock[], agreed: Proposal[], record: InstallRecord): Job[] {
  return stocks.flatMap(({ client, installation: seen }) => {
    const own = agreed.filter((one) => one.client === client.id);
    const items = own.map(({ kind, name, edits, option, tokens, uncredited }) => {
      return { kind, name, edits, option, tokens: uncredited || kind === 'setting' ? undefined : tokens };
    });
    const installation = seen && installationAt(record, seen);
    return installation && items.length > 0 ? [trimJob(installation, invocation.machine, items, [])] : [];
  });
}

const hasChanged = ({ has }: Invocation, { status }: JobResult): boolean =>
  !has('dry-run') && status !== 'failed' && status !== 'skipped';

async function propose(invocation: Invocation): Promise<number> {
  const { machine, has, program } = invocation;
  const stocks = chooseStocks(invocation);
  if (has('start-servers')) await measureServers(machine, stocks);
  const namedIn = (stock: Stock): Proposal[] => proposalsOf(stock).filter((one) => isNamed(invocation, one));
  const offered = new Map(stocks.map((stock) => [stock, withDollars(machine, stock, namedIn(stock))]));
  const all = [...offered.values()].flat();
  // Where a client's proposals are not known, its heading says why a name was not found.
  if (!stocks.some(({ problem }) => problem))
    assertNamesMatch(invocation, all, 'that "tersel trim --dry-run" proposes');

  const takesAll = has('yes') || has('dry-run');
  const asks = !takesAll && canAsk(invocation);
  let agreed = takesAll ? all : [];
  if (asks) agreed = await ask(invocation, stocks, offered);

  const results = agreed.length > 0 ? runJobs(invocation, (now) => jobsFor(invocation, stocks, agreed, now)) : [];
  const changed = results.filter((result) => hasChanged(invocation, result)).map(({ client }) => client);

  const lacking = stocks.filter((stock) => !stock.installation && offered.get(stock)?.length);
  const next = lacking.map(({ client }) => `To trim ${client.name}, first run: ${program} --only ${client.id}`);
  if (stocks.length === 0) next.push('None of the clients that trim covers was found.');
  if (changed.length > 0) next.push(`Restart the client. "${program} trim --undo" takes the changes back.`);
  else if (all.length > 0 && !takesAll)
    next.push(asks ? 'Nothing was changed.' : 'Nothing was changed. Run this on a terminal to choose, or add --yes.');

  const listing = [...offered].flatMap(([stock, proposals]) => [
    headingOf(invocation, stock, proposals),
    ...groupsOf(proposals).flatMap(describeGroup),
  ]);
  const lines = [
    ...(asks ? [] : [...listing, ...legendOf(all), ...(all.length > 0 ? [''] : [])]),
    ...results.flatMap((result) => describeJob(result, invocation)),
  ];
  const clients = [...offered].map(([stock, proposals]) => ({
    client: stock.client.id,
    conversations: stock.history.conversations.length,
    days: stock.history.days,
    reason: obstacleOf(stock),
    tokens: total(proposals),
    proposals: proposals.map(({ kind, name, tokens = null, dollars = null, basis, action, givesUp }) => {
      return { kind, name, tokens, dollars, basis, action, givesUp, applied: changed.includes(stock.client.id) };
    }),
  }));
  const status = reportJobs(invocation, results, next, { lines, data: { estimated: true, clients } });
  const fellShort = stocks.some(({ problem }) => problem) || (has('yes') && !has('dry-run') && lacking.length > 0);
  return fellShort ? 1 : status;
}

function undo(invocation: Invocation): number {
  const { machine } = invocation;
  const selection = selectClients(invocation);
  const results = runJobs(invocation, (record) => {
    const installations = selectInstalled(record, selection);
    const trimmed = installations.flatMap((one) => one.trimmed ?? []);
    assertNamesMatch(invocation, trimmed, 'that was trimmed');
    return installations.flatMap((installation) => {
      const items = (installation.trimmed ?? []).filter((item) => isNamed(invocation, item));
      return items.length > 0 ? [trimJob(installation, machine, [], items)] : [];
    });
  });
  const next = results.some((result) => hasChanged(invocation, result)) ? ['Restart the client.'] : [];
  return reportJobs(invocation, results, results.length > 0 ? next : ['Nothing is trimmed.']);
}

export const trim: Subcommand = {
  name: 'trim',
  about: 'Propose settings that leave what you do not use out of every request',
  operands: '[name or kind…]',
  choices: ['skill', 'mcp', 'tool', 'agent', 'setting'],
  flags: {
    only: { ...CHANGE_FLAGS.only, about: 'Only this client (repeatable)' },
    yes: { about: 'Make the proposed changes without asking', short: 'y' },
    'dry-run': { about: 'Show each file and its diff, and change nothing' },
    undo: { about: 'Take the changes back' },
    ...SERVER_FLAGS,
  },
  example: 'tersel trim --dry-run',
  run: (invocation) => (invocation.has('undo') ? undo(invocation) : propose(invocation)),
};
