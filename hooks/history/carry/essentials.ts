import { asText } from '../../values.ts';
import type { Digest } from '../digest/digest.ts';
import { describeTask } from '../digest/tasks.ts';
import { describeTodo } from '../digest/todos.ts';
import { type Entry, hasFailed } from '../model.ts';
import { bodyOf, pictureFile, type Role, roleOf, startOfContext } from './records.ts';

/**
 * What must survive a carry: all that the user typed, chose, approved or pasted since the client's last compaction of
 * its own, and all that such a compaction would attach again. The planner keeps these first, and the finished text is
 * checked against them before it replaces anything.
 */

export interface Essential {
  /** For the line that says why there is no carry. */
  what: string;
  /** The carry must hold this, to the letter. */
  text: string;
  /** The record that it is the whole of. Without one, it is a line of the work that is still open. */
  index?: number;
}

/** The plan that the client's file holds now. */
export interface PlanFile {
  path: string;
  text: string;
}

export interface Sources {
  entries: readonly Entry[];
  digest: Digest;
  historyFile: string;
  plan?: PlanFile;
}

const NAMES: Partial<Record<Role, string>> = {
  request: 'your messages',
  picture: 'your pictures',
  plan: 'the plan',
  attached: 'the attached files and skills',
  summary: "the client's summary",
  call: 'your answers',
};

const DIALOG = /^(?:ask_?user\w*|question|request_user_input|exit_?plan_?mode)$/i;
/** A client's own compaction names this many. */
const LAST_FILES = 5;

/** A dialog whose reader made no record of the answer, as in a converted transcript. Its result holds the answer. */
function isUnreadDialog(entry: Entry, next: Entry | undefined): boolean {
  const isRead = next !== undefined && (next.question !== undefined || roleOf(next) === 'plan');
  return DIALOG.test(asText(entry.tool)) && !hasFailed(entry) && !isRead;
}

function findRecords({ entries, historyFile }: Sources): Essential[] {
  const from = startOfContext(entries);
  const roles = entries.map(roleOf);
  const lastPlan = roles.lastIndexOf('plan');
  const lastSummary = roles.lastIndexOf('summary');
  // A client attaches the same text again and again, and the latest copy stands for all.
  const found = new Map<unknown, Essential>();
  for (const [index, entry] of entries.entries()) {
    const role = roles[index] as Role;
    const what = NAMES[role];
    if (!what || (index < from && index !== lastPlan)) continue;
    if (role === 'plan' && !entry.approved && index !== lastPlan) continue;
    if (role === 'summary' && index !== lastSummary) continue;
    if (role === 'call' && !isUnreadDialog(entry, entries[index + 1])) continue;
    const text = role === 'picture' ? pictureFile(historyFile, [index, entry]) : bodyOf(entry);
    found.set(role === 'attached' ? text : index, { what, text, index });
  }
  return [...found.values()];
}

/** The plan's file may have been edited since it was approved, or may not have been shown to the user yet. */
function findNewerPlan({ plan }: Sources, records: readonly Essential[]): Essential[] {
  const text = plan?.text.trim();
  if (!plan || !text || records.some((record) => record.text === text)) return [];
  return [{ what: 'the plan', text: `The plan's file ${plan.path} now holds:\n${text}` }];
}

function findOpenWork({ tasks, todos, changed, read }: Digest): Essential[] {
  const open = [...todos.values()].filter((todo) => todo.isOpen);
  const touched = [...changed.values(), ...read.values()].sort((a, b) => b.index - a.index);
  const files = [...new Set(touched.map(({ text }) => text))].slice(0, LAST_FILES);
  return [
    ...[...tasks.values()].map((task) => ({
      what: 'the running tasks',
      text: `In the background, with no end reported: ${describeTask(task)}`,
    })),
    ...open.map((todo) => ({ what: 'the to-do items', text: `To do: ${describeTodo(todo)}` })),
    ...(files.length > 0 ? [{ what: 'the latest files', text: `Latest files: ${files.join(', ')}` }] : []),
  ];
}

export function essentialsOf(sources: Sources): Essential[] {
  const records = findRecords(sources);
  return [...records, ...findNewerPlan(sources, records), ...findOpenWork(sources.digest)];
}

/** Names what a text lacks, if anything. */
export function findMissing(essentials: readonly Essential[], text: string): string | undefined {
  return essentials.find((essential) => !text.includes(essential.text))?.what;
}
