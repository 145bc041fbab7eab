import { ledgerPath } from '../../hooks/ledger/ledger.ts';
import { loadSettings } from '../../hooks/settings/load.ts';
import { toCsv } from '../analysis/reports/csv.ts';
import { statsScreen } from '../analysis/reports/stats.ts';
import { listPricing } from '../analysis/spend/spend.ts';
import { addUp } from '../analysis/stats/add-up.ts';
import { matchLedger } from '../analysis/stats/matches.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { withProgress } from '../cli/progress.ts';
import { warn } from '../cli/terminal.ts';
import { filtersOf, limitOf, REPORT_FLAGS, selectionOf, show, showingOf, withWarnings } from './shared/report.ts';

const PAGE = 'tersel-stats.html';

function run(invocation: Invocation): number {
  const { machine, terminal, operands, has } = invocation;
  const [file] = operands;
  if (has('csv') && (has('json') || has('html')))
    throw new UsageError('--csv cannot be combined with --json or --html.');
  if (file !== undefined && !has('html'))
    throw new UsageError(`unexpected "${file}". A file name goes with --html. See: tersel stats --help`);
  const selection = selectionOf(invocation);
  const showing = showingOf(invocation);
  const settings = loadSettings(machine);
  const reading = { pricing: listPricing(settings), limit: limitOf(invocation) };
  const matches = withWarnings(invocation, (warn) =>
    withProgress('Reading transcripts', (progress) => matchLedger(machine, selection, { ...reading, warn, progress })),
  );
  const report = addUp(machine, selection, matches, settings);
  if (report.damagedLines > 0)
    warn(
      `${ledgerPath(machine)}: left out ${report.damagedLines} line(s) that are not entries. Remove them to end this warning.`,
    );
  const screen = statsScreen(report, showing);
  const filters = filtersOf(invocation);
  if (report.byDay.length === 0 && filters) screen.verdict = `Nothing that is counted matches ${filters}.`;
  if (has('csv')) terminal.print(toCsv(report, showing.groupings).join('\n'));
  else show(invocation, report, screen, file ?? PAGE);
  return 0;
}

export const stats: Subcommand = {
  name: 'stats',
  about: 'Show what tersel has saved, out of what you spent',
  operands: '[page]',
  maxOperands: 1,
  flags: {
    ...REPORT_FLAGS,
    html: { about: `Write one self-contained page; the default name is ${PAGE}` },
    csv: { about: 'Print the tables as CSV' },
    limit: { about: 'Read the spend of only this many of the newest conversations', value: '<n>' },
  },
  example: 'tersel stats --since 7d --by project',
  run,
};
