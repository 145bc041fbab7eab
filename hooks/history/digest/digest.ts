import { asText } from '../../values.ts';
import { wasDeclined } from '../declined.ts';
import type { Entry, Numbered } from '../model.ts';
import { clip, entryText } from '../text.ts';
import { wordsOf } from '../user-text.ts';
import { branchIn, type Commit, commitsIn, commitsUndoneBy } from './git.ts';
import { questionAnswered } from './requests.ts';
import { backgroundRunOf, type Run, runOf } from './runs.ts';
import { findSecrets, findSecretsInAnswer } from './secrets.ts';
import { type RunningTask, trackTasks } from './tasks.ts';
import { type Todo, trackTodos } from './todos.ts';
import { parsedCommandOf, touchedBy } from './touched.ts';

export interface Note {
  index: number;
  text: string;
}

export interface UserRequest extends Note {
  /** What the assistant had asked, where the request is only an answer such as "yes". */
  question?: Note;
}

/** What a conversation came to, gathered in one pass. Lists and maps run from oldest to newest. */
export interface Digest {
  count: number;
  asked: UserRequest[];
  changed: Map<string, Note>;
  read: Map<string, Note>;
  /** The last run of each command that tested something, failed, or ran a program again that had failed. */
  runs: Map<string, Run & { index: number }>;
  commits: (Commit & { index: number })[];
  tasks: Map<string, RunningTask>;
  /** The file of the latest plan. */
  plan?: Note;
  originals: Map<string, Note>;
  todos: Map<string, Todo>;
  /** The credentials in any record, to be masked wherever they turn up. */
  secrets: Set<string>;
  branch?: Note;
  reply?: Note;
  /** The whole of the last reply, until the user answers it. */
  unanswered?: Note;
  /** The last word was not the assistant's. */
  awaitingReply: boolean;
}

const REPLY_CHARS = 1200;
/** No map has room for more. */
const REQUEST_CHARS = 6000;
/** No map shows more than a few. */
const MAX_RUNS = 30;

function renew<T>(notes: Map<string, T>, key: string, note: T): void {
  notes.delete(key);
  notes.set(key, note);
}

function addPrompt(digest: Digest, [index, entry]: Numbered, words: string): void {
  const { unanswered } = digest;
  const text = asText(entry.question) || (unanswered && questionAnswered(unanswered.text, words));
  const question = text ? { index: unanswered?.index ?? index, text } : undefined;
  for (const secret of findSecretsInAnswer(asText(entry.question) || (unanswered?.text ?? ''), words))
    digest.secrets.add(secret);
  digest.asked.push({ index, text: clip(words, REQUEST_CHARS), question });
  digest.unanswered = undefined;
}

function addReply(digest: Digest, index: number, text: string): void {
  digest.reply = { index, text: clip(text, REPLY_CHARS) };
  digest.unanswered = { index, text };
}

function addRun({ runs }: Digest, index: number, call: Entry, run: Run | undefined): void {
  if (!run) return;
  const failed = [...runs.values()].flatMap(({ outcome, programs }) => (outcome === 'failed' ? programs : []));
  const key = asText(call.command);
  const isRetry = runs.has(key) || run.programs.some((program) => failed.includes(program));
  if (run.isTest || run.outcome === 'failed' || isRetry) renew(runs, key, { index, ...run });
  if (runs.size > MAX_RUNS) runs.delete(runs.keys().next().value ?? '');
}

function addTask(digest: Digest, record: Numbered): void {
  const [index, { task, command }] = record;
  const { call, index: started } = trackTasks(digest.tasks, record) ?? {};
  // A call that polled the command has its output, which says more than a notice does.
  if (task && call?.command && !command)
    addRun(digest, index, call, { ...backgroundRunOf(call, parsedCommandOf(call), task), started });
}

function addCall(digest: Digest, [index, entry]: Numbered): void {
  // A reply that a call follows was a remark on the way, and not a question.
  digest.unanswered = undefined;
  if (wasDeclined(entry)) return;
  const command = parsedCommandOf(entry);
  const touched = touchedBy(entry, command);
  for (const kind of ['changed', 'read'] as const)
    for (const text of touched[kind]) renew(digest[kind], text, { index, text });
  if (entry.command) addRun(digest, index, entry, runOf(entry, command));
  digest.commits.splice(Math.max(0, digest.commits.length - commitsUndoneBy(entry, command)));
  for (const commit of commitsIn(entry, command)) digest.commits.push({ index, ...commit });
  const branch = branchIn(entry, command);
  if (branch !== undefined) digest.branch = branch ? { index, text: branch } : undefined;
  // Only the id is taken: output can imitate a marker, and an id can name nothing but a saved original.
  for (const [, text = ''] of asText(entry.output).matchAll(/\[tersel: [^\n[\]]{1,600}[\\/](\d{9})\.txt\]/g))
    renew(digest.originals, text, { index, text });
  trackTodos(digest.todos, entry);
}

export function addToDigest(digest: Digest, [index, entry]: Numbered): void {
  digest.count = index + 1;
  const text = entry.role === 'user' ? wordsOf(entry) : asText(entry.text).trim();
  for (const secret of findSecrets(entryText(entry))) digest.secrets.add(secret);
  if (entry.task) addTask(digest, [index, entry]);
  if (entry.source === 'plan' && asText(entry.path)) digest.plan = { index, text: asText(entry.path) };
  if (entry.role === 'tool') addCall(digest, [index, entry]);
  else if (entry.role === 'user' && text) addPrompt(digest, [index, entry], text);
  else if (entry.role === 'assistant' && text) addReply(digest, index, text);
  else return;
  digest.awaitingReply = entry.role !== 'assistant';
}

export function digestOf(records: Iterable<Numbered>): Digest {
  const digest: Digest = {
    count: 0,
    asked: [],
    changed: new Map(),
    read: new Map(),
    runs: new Map(),
    tasks: new Map(),
    commits: [],
    originals: new Map(),
    todos: new Map(),
    secrets: new Set(),
    awaitingReply: false,
  };
  for (const record of records) addToDigest(digest, record);
  return digest;
}
