import { ledgerPath } from '../../hooks/ledger/ledger.ts';
import { logError } from '../../hooks/platform/error-log.ts';
import { loadSettings } from '../../hooks/settings/load.ts';
import { toCsv } from '../analysis/reports/csv.ts';
import { counted } from '../analysis/reports/describe.ts';
import { statsScreen } from '../analysis/reports/stats.ts';
import { listPricing } from '../analysis/spend/spend.ts';
import { findKnownLogs, isInstalled, keepTotals } from '../analysis/spend/totals.ts';
import { findWindows } from '../analysis/spend/windows.ts';
import { addUp } from '../analysis/stats/add-up.ts';
import { matchLedger } from '../analysis/stats/matches.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { withProgress } from '../cli/progress.ts';
import { warn } from '../cli/terminal.ts';
import {
  addTitles,
  filtersOf,
  groupingsOf,
  limitOf,
  REPORT_FLAGS,
  selectionOf,
  show,
  showingOf,
  withWarnings,
} from './shared/report.ts';

const PAGE = 'tersel-stats.html';

/** The hooks start this in the background, where only `doctor` can show what went wrong. */
function keep(invocation: Invocation): number {
  const { machine, terminal } = invocation;
  if (!isInstalled(machine)) throw new Error('tersel is not installed, so it keeps no totals. Run: tersel install');
  try {
    const onSaveError = (message: string): never => {
      throw new Error(message);
    };
    const transcripts = withWarnings(invocation, (warn) => {
      const logs = findKnownLogs(machine, { clients: [], warn, onSaveError });
      withProgress('Reading transcripts', (progress) => keepTotals(machine, logs, progress));
      return logs.length;
    });
    terminal.report({ transcripts }, () => [`The spend of ${counted(transcripts, 'transcript')} is kept.`]);
    return 0;
  } catch (error) {
    logError(machine, 'tersel', error);
    throw error;
  }
}

function run(invocation: Invocation): number {
  const { machine, terminal, operands, has } = invocation;
  const [file] = operands;
  if (has('csv') && (has('json') || has('html')))
    throw new UsageError('--csv cannot be combined with --json or --html.');
  if (file !== undefined && !has('html'))
    throw new UsageError(`unexpected "${file}". A file name goes with --html. See: tersel stats --help`);
  if (has('keep')) return keep(invocation);
  const selection = selectionOf(invocation);
  const groupings = groupingsOf(invocation);
  const settings = loadSettings(machine);
  const limit = limitOf(invocation);
  const matches = withWarnings(invocation, (warn) =>
    withProgress('Reading transcripts', (progress) => {
      const logs = findKnownLogs(machine, { clients: selection.clients, warn, onSaveError: warn });
      if (!limit && isInstalled(machine)) keepTotals(machine, logs, progress);
      const reading = { logs, pricing: listPricing(settings), warn, progress };
      const windowOf = groupings.includes('window') ? findWindows(selection.calendar, reading) : undefined;
      return matchLedger(machine, selection, { ...reading, windowOf, limit });
    }),
  );
  const report = addUp(machine, selection, matches, settings);
  if (report.damagedLines > 0)
    warn(
      `${ledgerPath(machine)}: left out ${report.damagedLines} line(s) that are not entries. Remove them to end this warning.`,
    );
  if (has('csv')) {
    terminal.print(toCsv(report, groupings).join('\n'));
    return 0;
  }
  const showing = showingOf(invocation, matches.conversations, selection);
  addTitles(report.byConversation, invocation, showing);
  const screen = statsScreen(report, showing);
  const filters = filtersOf(invocation);
  if (report.byDay.length === 0 && filters) screen.verdict = `Nothing that is counted matches ${filters}.`;
  show(invocation, report, screen, file ?? PAGE);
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
    keep: { about: 'Only bring the totals that outlive transcripts up to date, as the hooks do' },
  },
  example: 'tersel stats --since 7d --by project',
  run,
};
