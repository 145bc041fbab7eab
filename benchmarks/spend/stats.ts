import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { findTranscripts } from '../../clients/shared/transcripts/find.ts';
import { readBilled } from '../../clients/shared/transcripts/open.ts';
import type { ModelRequest } from '../../hooks/billing/request.ts';
import type { LedgerEntry } from '../../hooks/ledger/entry.ts';
import { contextKey, ledgerPath } from '../../hooks/ledger/ledger.ts';
import { appendRecord } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import type { Report } from '../../installer/analysis/stats/report.ts';
import { ccusageEntry, foldersIn, inTemporaryFolder, runMain, TERSEL } from './run.ts';

/** Times `tersel stats` against `ccusage daily`, as if tersel had been in every conversation of a home. */

const ROUNDS = 11;
/** More outputs than `replay` shrinks in the public transcripts. */
const REQUESTS_PER_REPLACEMENT = 10;

/** The rules once, a reminder for each turn, and a shrunk output now and then. */
function eventsOf(request: ModelRequest, at: number): string[] {
  return [
    ...(at === 0 ? ['rules'] : []),
    ...(request.awaitsPerson ? ['reminder'] : []),
    ...(at % REQUESTS_PER_REPLACEMENT === 1 ? ['replace'] : []),
  ];
}

function inventLedger(machine: Machine): number {
  const entries = findTranscripts(machine).flatMap((found) => {
    const { client, id, path } = found;
    const common = {
      version: 1,
      client,
      project: basename(join(path, '..')),
      context: contextKey(client, id),
    } as const;
    return readBilled(machine, found, []).flatMap((request, at) =>
      eventsOf(request, at).map((event): LedgerEntry => {
        const before = event === 'replace' ? { charsBefore: 8000, tokensBefore: 2000, label: 'make' } : {};
        const sizes = { charsBefore: 0, tokensBefore: 0, charsAfter: 400, tokensAfter: 100, ...before };
        return { ...common, time: request.time ?? 0, event, ...sizes };
      }),
    );
  });
  for (const entry of entries.sort((a, b) => a.time - b.time)) appendRecord(ledgerPath(machine), entry);
  return entries.length;
}

function measure(home: string, transcripts: string): void {
  const env = { HOME: home, TZ: 'UTC' };
  const withTranscripts: NodeJS.ProcessEnv = { ...env, ...foldersIn(transcripts) };
  const run = (args: string[], variables = withTranscripts): string =>
    execFileSync(process.execPath, args, { cwd: home, env: variables, stdio: 'pipe', maxBuffer: 2 ** 28 }).toString();
  const secondsOf = (args: string[]): number => {
    const start = performance.now();
    run(args);
    return (performance.now() - start) / 1000;
  };
  // The install must not see the transcripts' home, where it would put its hooks.
  run([TERSEL, '--only', 'claude'], env);
  const entries = inventLedger({ env: withTranscripts, platform: process.platform, home, cwd: home });
  const first = secondsOf([TERSEL, 'stats']);
  const daily = [ccusageEntry(), 'daily', '--offline'];
  const rounds = Array.from({ length: ROUNDS }, () => [secondsOf([TERSEL, 'stats']), secondsOf(daily)]);
  const [ours = 0, theirs = 0] = [0, 1].map(
    (at) => rounds.map((round) => round[at] ?? 0).sort((a, b) => a - b)[ROUNDS >> 1],
  );
  const json = run([TERSEL, 'stats', '--json']);
  const { spend }: Report = JSON.parse(json);
  console.log(`${spend.conversations} conversations, ${spend.requests} requests and ${entries} ledger entries.`);
  console.log(
    `The first run took ${first.toFixed(2)} s. Later ones took ${ours.toFixed(3)} s, as the median of ${ROUNDS}.`,
  );
  console.log(`ccusage daily took ${theirs.toFixed(3)} s, which is ${(theirs / ours).toFixed(1)} times as long.`);
  if (run([TERSEL, 'stats', '--json'], env) !== json) throw new Error('Without the transcripts, the answer differs.');
}

runMain(([transcripts]) => {
  if (!transcripts) throw new Error('name a home that holds transcripts, such as one from: npm run bench:home');
  inTemporaryFolder((home) => measure(home, transcripts));
});
