import type { Answer } from '../../installer/analysis/advice/answer.ts';
import { percent } from '../../installer/analysis/figures.ts';
import { table } from '../../installer/analysis/reports/table.ts';
import { grouped } from '../../installer/cli/terminal.ts';
import { CCUSAGE, ccusageEntry, runMain, runNode, TERSEL } from './run.ts';

/** Compares the token totals of `tersel replay` with those of ccusage, and fails if the input or the cache differs. */

const CLIENTS = ['claude', 'codex'];

function ccusageTotals(home: string, client: string) {
  return JSON.parse(runNode([ccusageEntry(), client, 'daily', '--offline', '--json'], home)).totals;
}

function compare(home: string, client: string): boolean {
  const { spend }: Answer = JSON.parse(runNode([TERSEL, 'replay', '--client', client, '--json'], home));
  const totals = ccusageTotals(home, client);
  const { tokens } = spend;
  const mustMatch: [name: string, ours: number, theirs: number][] = [
    ['input', tokens.input, totals.inputTokens],
    ['cache writes', tokens.cacheWrite5m + tokens.cacheWrite1h, totals.cacheCreationTokens],
    ['cache reads', tokens.cacheRead, totals.cacheReadTokens],
  ];
  const others: typeof mustMatch = [
    ['output', tokens.output, totals.outputTokens],
    ['cents', 100 * spend.dollars, 100 * (totals.totalCost ?? totals.costUSD)],
  ];
  const rows = [...mustMatch, ...others].map(([name, ours, theirs]) => [
    name,
    ...[ours, theirs, ours - theirs].map(grouped),
  ]);
  const head = [
    `${client}, ${spend.conversations} conversations`,
    'tersel',
    `ccusage ${CCUSAGE.version}`,
    'difference',
  ];
  console.log(table(head, rows).join('\n'));
  const unknown = spend.unknownModels.map(({ name }) => name).join(', ');
  console.log(`Models that tersel has no price for: ${unknown || 'none'}.\n`);
  return mustMatch.every(([, ours, theirs]) => ours === theirs);
}

function medianSeconds(args: string[], home: string): number {
  const times = Array.from({ length: 3 }, () => {
    const start = performance.now();
    runNode(args, home);
    return (performance.now() - start) / 1000;
  });
  return times.sort((a, b) => a - b)[1] ?? 0;
}

function compareFirstScreen(home: string): void {
  const ours = medianSeconds([TERSEL, 'replay'], home);
  const theirs = medianSeconds([ccusageEntry(), 'daily', '--offline'], home);
  const saved = (...flags: string[]): string =>
    percent(JSON.parse(runNode([TERSEL, 'replay', '--json', ...flags], home)).defaultInstall.saved);
  console.log(
    `The first screen took ${ours.toFixed(1)} s, or ${(ours / theirs).toFixed(1)} times as long as ccusage daily.`,
  );
  console.log(
    `It shows a saving of ${saved()}, and simulating every conversation gives ${saved('--limit', '1000000')}.`,
  );
}

runMain(([home]) => {
  if (!home) throw new Error('name a home that holds transcripts, such as one from: npm run bench:home');
  const differing = CLIENTS.filter((client) => !compare(home, client));
  compareFirstScreen(home);
  if (differing.length > 0) throw new Error(`The input or the cache differs for: ${differing.join(', ')}.`);
});
