import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Answer } from '../installer/analysis/advice/answer.ts';
import type { ClientSaving } from '../installer/analysis/advice/estimate.ts';
import { medianOf, percent, shareOf, sumOf } from '../installer/analysis/figures.ts';
import { table } from '../installer/analysis/reports/table.ts';
import type { Replayed } from '../installer/analysis/simulation/replay.ts';
import { screenPicture } from './screen-picture.ts';
import { runMain, runNode, TERSEL } from './spend/run.ts';

/** Runs `tersel replay` on a folder of neutral transcripts and, if one is given, on a home of native ones. */

const RESULT = 'benchmarks/results/replay.json';
const PICTURE = 'docs/replay.svg';
/** With a limit, no sample is taken. */
const EVERY_ONE = ['--limit', '1000000'];

const LONG_REQUESTS = 100;

interface Shares {
  conversations: number;
  saved: number;
  median: number;
}

interface ClientResult extends ClientSaving {
  worst?: number;
  costMore?: number;
  lookUpsPer100Requests?: number;
  /** In the conversations of at least `LONG_REQUESTS`. */
  long: Shares;
  /** What is left where no output can shrink, as the sum of the other levers. */
  withoutShrinking: Shares & { long: Shares };
}

function save(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function replay(args: readonly string[], home?: string): Answer {
  return JSON.parse(runNode([TERSEL, 'replay', ...args, ...EVERY_ONE, '--json'], home));
}

function sharesOf(each: readonly Replayed[], share: (saved: Replayed['saved']) => number): Shares {
  const dollarsSaved = sumOf(each, ({ dollars, saved }) => dollars * share(saved));
  const saved = shareOf(
    dollarsSaved,
    sumOf(each, ({ dollars }) => dollars),
  );
  return { conversations: each.length, saved, median: medianOf(each.map((one) => share(one.saved))) };
}

function butOutput({ all: _all, defaults: _defaults, output: _output, ...others }: Replayed['saved']): number {
  return sumOf(Object.values(others), Number);
}

function byClient({ defaultInstall, each, byClient: simulated }: Answer): ClientResult[] {
  return defaultInstall.byClient.map((saving) => {
    const own = simulated.find(({ client }) => client === saving.client)?.levers.defaults;
    const all = each.filter(({ client }) => client === saving.client);
    const long = all.filter(({ requests }) => requests >= LONG_REQUESTS);
    return {
      ...saving,
      worst: own?.worst.saved,
      costMore: own?.dearer,
      lookUpsPer100Requests: own?.lookUpsPer100Requests,
      long: sharesOf(long, ({ defaults }) => defaults),
      withoutShrinking: { ...sharesOf(all, butOutput), long: sharesOf(long, butOutput) },
    };
  });
}

function print(title: string, clients: readonly ClientResult[]): void {
  const rows = clients.map(({ name, conversations, saved, median, worst, costMore, lookUpsPer100Requests }) => [
    `${name} (${conversations})`,
    ...[saved, median, worst].map((share) => percent(share ?? 0)),
    String(costMore),
    String(lookUpsPer100Requests?.toFixed(1)),
  ]);
  console.log(`${table([title, 'saved', 'median', 'worst', 'cost more', 'look-ups/100 requests'], rows).join('\n')}\n`);
}

runMain(([folder, home]) => {
  if (!folder) throw new Error('name the folder of transcripts, and perhaps a home: <folder> [<home>]');
  const neutral = [resolve(folder)];
  const flat = replay([...neutral, '--prices', 'flat']);
  const defaultInstall = {
    ...(home && { native: byClient(replay([], home)) }),
    neutral: byClient(replay(neutral)),
    neutralAtFlatPrices: byClient(flat),
  };
  // The other fields hold this machine's paths, or figures that are above.
  const { spend: _spend, nextSteps: _steps, defaultInstall: _defaults, ...simulation } = flat;
  save(RESULT, `${JSON.stringify({ defaultInstall, ...simulation }, null, 2)}\n`);
  for (const [set, clients] of Object.entries(defaultInstall)) print(`The default install, ${set}`, clients);

  // The picture names the program as a user who has installed it does.
  const shown = home ? EVERY_ONE : neutral;
  const screen = runNode([TERSEL, 'replay', ...shown], home).replaceAll(/node \S*tersel\.js'?/g, 'tersel');
  save(PICTURE, screenPicture('tersel replay', screen));
  console.log(`${screen}\nWrote ${RESULT} and ${PICTURE}.`);
});
