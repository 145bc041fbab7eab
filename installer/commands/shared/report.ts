import { resolve } from 'node:path';
import { assertWritable, errorCode, readBytes, writeAtomic } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { assertStaysInRepository } from '../../../hooks/platform/repository.ts';
import { loadSettings } from '../../../hooks/settings/load.ts';
import { printable } from '../../../statusline/text.ts';
import { SIGNATURE, toHtml } from '../../analysis/reports/html.ts';
import type { Screen, Showing } from '../../analysis/reports/screen.ts';
import { toText } from '../../analysis/reports/text.ts';
import type { PastConversation, Selection } from '../../analysis/spend/conversations.ts';
import { calendarOf, firstDay } from '../../analysis/spend/days.ts';
import { GROUPINGS, type Grouping } from '../../analysis/spend/groups.ts';
import { projectName, type Warn } from '../../analysis/spend/logs.ts';
import { titlesOf } from '../../analysis/spend/titles.ts';
import { countFlag, type Flag, type Invocation } from '../../cli/command.ts';
import { UsageError } from '../../cli/errors.ts';
import { warn } from '../../cli/terminal.ts';
import { clientById } from '../../install/record/selection.ts';

/** The flags and the output that `replay` and `stats` share. */

export const REPORT_FLAGS: Record<string, Flag> = {
  since: { about: 'Count from this day: YYYY-MM-DD, today, 7d or 4w', value: '<day>' },
  client: { about: 'Only this client (repeatable)', value: '<id>' },
  project: { about: 'Only this project: its name, or a folder in it (repeatable)', value: '<name>' },
  session: { about: 'Only this conversation: its id, or the start of that (repeatable)', value: '<id>' },
  by: { about: `Group by ${GROUPINGS.join(', ')} (repeatable)`, value: '<group>', choices: GROUPINGS },
  timezone: { about: "The zone in which days begin, such as UTC; the default is this machine's", value: '<zone>' },
  verbose: { about: 'Show every row, the method and its limits' },
};

const FILTERS = ['since', 'client', 'project', 'session'];
const FOLDER_LIKE = /^\.\.?$|[\\/]/;

const listIn = ({ values }: Invocation, flag: string): string[] => values(flag).flatMap((value) => value.split(','));

export function selectionOf(invocation: Invocation): Selection {
  const { machine, value, values } = invocation;
  const calendar = calendarOf(value('timezone'));
  const since = value('since');
  const nameOf = (word: string): string =>
    FOLDER_LIKE.test(word) ? projectName(machine, resolve(machine.cwd, word)) : word;
  return {
    calendar,
    since: since && firstDay(since, calendar.dayOf(Date.now())),
    clients: listIn(invocation, 'client').map((word) => clientById(word).id),
    projects: values('project').map(nameOf),
    sessions: values('session'),
  };
}

/** The filters as they were typed. It is empty if there are none. */
export function filtersOf({ values }: Invocation): string {
  return printable(FILTERS.flatMap((flag) => values(flag).map((value) => `--${flag} ${value}`)).join(' '));
}

export function groupingsOf(invocation: Invocation): Grouping[] {
  return [...new Set(listIn(invocation, 'by'))].map((word) => {
    const grouping = GROUPINGS.find((one) => one === (word === 'session' ? 'conversation' : word));
    if (!grouping) throw new UsageError(`--by ${word} is no group. Give one of: ${GROUPINGS.join(', ')}.`);
    return grouping;
  });
}

export function showingOf(invocation: Invocation, conversations: PastConversation[], { calendar }: Selection): Showing {
  const { machine, has } = invocation;
  const settings = Object.entries(loadSettings(machine));
  const hasOwnPrices = settings.some(([key, value]) => key.startsWith('prices.') && value !== 'auto');
  const titleOf = titlesOf(machine, conversations, calendar);
  return {
    program: invocation.program,
    groupings: groupingsOf(invocation),
    isVerbose: has('verbose'),
    hasOwnPrices,
    titleOf,
  };
}

/** The JSON has titles only with `--by conversation`, since each takes a look at a transcript. */
export function addTitles(rows: { name: string; title?: string }[], { has }: Invocation, showing: Showing): void {
  if (!has('json') || !showing.groupings.includes('conversation')) return;
  for (const row of rows) row.title = showing.titleOf(row.name);
}

export function limitOf(invocation: Invocation): number | undefined {
  return invocation.has('limit') ? countFlag(invocation, 'limit', 1) : undefined;
}

/** Many transcripts can be damaged, and their warnings must not push the answer off the screen. */
export function withWarnings<T>({ has }: Invocation, work: (warn: Warn) => T): T {
  const messages = new Set<string>();
  try {
    return work((message) => messages.add(printable(message)));
  } finally {
    const shown = has('verbose') || messages.size <= 2 ? [...messages] : [...messages].slice(0, 1);
    shown.forEach(warn);
    if (shown.length < messages.size) warn(`--verbose shows ${messages.size - shown.length} more warnings.`);
  }
}

function writePage(machine: Machine, path: string, page: string): void {
  assertStaysInRepository(machine, path);
  const old = readBytes(path);
  if (old?.length && !old.includes(SIGNATURE))
    throw new Error(`${path} is not a page that tersel wrote, so it was left alone. Name another file.`);
  assertWritable(path);
  try {
    writeAtomic(path, page);
  } catch (error) {
    throw new Error(`${path} cannot be written (${errorCode(error)}). Name a file in a folder that you can write to.`);
  }
}

/** Prints the screen, or `data` under `--json`. Under `--html` the screen goes to `file`. */
export function show({ machine, terminal, has }: Invocation, data: object, screen: Screen, file: string): void {
  if (has('html')) {
    const page = resolve(machine.cwd, file);
    writePage(machine, page, toHtml(screen));
    terminal.report({ ...data, page }, () => [`Wrote ${page}`]);
  } else terminal.report(data, () => toText(screen, terminal.paint));
}
