import { CLIENTS } from '../../clients/registry.ts';
import { loadFilters } from '../../hooks/levers/output/filters.ts';
import { loadSettings } from '../../hooks/settings/load.ts';
import { type Answer, answerFor } from '../analysis/advice/answer.ts';
import { listed } from '../analysis/advice/next-steps.ts';
import { everyOne, sampleOf } from '../analysis/advice/sample.ts';
import { replayScreen } from '../analysis/reports/replay.ts';
import { nothingToReplay } from '../analysis/simulation/sources.ts';
import { conversationsOf, isSelected, type PastConversation, type Selection } from '../analysis/spend/conversations.ts';
import type { Grouping } from '../analysis/spend/groups.ts';
import { namedLogs, type Warn } from '../analysis/spend/logs.ts';
import { spendOf } from '../analysis/spend/spend.ts';
import { findKnownLogs } from '../analysis/spend/totals.ts';
import { findWindows } from '../analysis/spend/windows.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { ownCommand } from '../cli/own-command.ts';
import { withProgress } from '../cli/progress.ts';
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
import { pricingFor, TRANSCRIPT_FLAGS, TRANSCRIPTS } from './shared/transcripts.ts';

const PAGE = 'tersel-replay.html';
const PAGE_GROUPINGS: Grouping[] = ['model', 'project', 'conversation', 'day'];

function nothingFound(invocation: Invocation, names: readonly string[]): Error {
  const program = ownCommand(invocation.machine);
  const filters = filtersOf(invocation);
  const grouping = invocation.has('session') ? 'conversation' : 'project';
  if (filters)
    return new Error(`no conversation matches ${filters}. To see what there is: ${program} replay --by ${grouping}`);
  if (names.length > 0) return nothingToReplay(names);
  const clients = listed(CLIENTS.filter(({ transcripts }) => transcripts).map(({ name }) => name));
  return new Error(`no conversation was found on this machine, so there is no spend to show.
It looked for those of ${clients}.
Run it again after you have used one of them. Until then:
  To replay transcripts that are elsewhere:  ${program} replay <file or folder>
  To see what it does to sample outputs:     ${program} benchmark
  To see what an install would change:       ${program} --dry-run`);
}

function work(
  invocation: Invocation,
  names: readonly string[],
  selection: Selection,
  warn: Warn,
): { answer: Answer; conversations: PastConversation[] } {
  const { machine } = invocation;
  const hasWindows = groupingsOf(invocation).includes('window');
  const limit = limitOf(invocation);
  const settings = loadSettings(machine);
  const pricing = pricingFor(invocation, settings);
  const { filters, problems } = loadFilters(machine);
  problems.forEach(warn);
  const { spend, each } = withProgress('Reading transcripts', (progress) => {
    progress(0);
    const logs =
      names.length > 0 ? namedLogs(machine, names, warn) : findKnownLogs(machine, { clients: selection.clients, warn });
    const selected = conversationsOf(logs).filter((one) => isSelected(one, selection));
    const chosen = names.length > 0 ? selected : selected.slice(0, limit);
    const reading = { logs, pricing, warn, progress };
    const windowOf = hasWindows ? findWindows(selection.calendar, reading) : undefined;
    return spendOf(chosen, selection, { ...reading, windowOf, holdsRequests: true });
  });
  if (each.length === 0) throw nothingFound(invocation, names);
  const present = each.filter(({ conversation }) => !conversation.main.isGone);
  const sample = limit ? everyOne(present) : sampleOf(present);
  const isDetailed = invocation.has('json') || invocation.has('verbose');
  const answer = withProgress('Simulating', (progress) =>
    answerFor(machine, { spend, each, sample, settings, filters, pricing, warn, progress, isDetailed }),
  );
  return { answer, conversations: each.map(({ conversation }) => conversation) };
}

function run(invocation: Invocation): number {
  const { operands, has } = invocation;
  const file = has('html') ? operands.find((word) => /\.html?$/i.test(word)) : undefined;
  const names = operands.filter((word) => word !== file);
  const selection = selectionOf(invocation);
  const { answer, conversations } = withWarnings(invocation, (warn) => work(invocation, names, selection, warn));
  const showing = showingOf(invocation, conversations, selection);
  addTitles(answer.spend.by.conversation, invocation, showing);
  const groupings = has('html') && showing.groupings.length === 0 ? PAGE_GROUPINGS : showing.groupings;
  const screen = replayScreen(answer, { ...showing, groupings });
  show(invocation, answer, screen, file ?? PAGE);
  return 0;
}

export const replay: Subcommand = {
  name: 'replay',
  about: 'Show what you spent, what tersel would have saved, and what to do next',
  operands: TRANSCRIPTS,
  flags: {
    ...REPORT_FLAGS,
    html: { about: `Write one self-contained page: ${PAGE}, or an operand that ends in .html` },
    ...TRANSCRIPT_FLAGS,
    limit: { about: 'Read only this many of the newest conversations, and simulate them all', value: '<n>' },
  },
  example: 'tersel replay --since 4w --by project',
  run,
};
