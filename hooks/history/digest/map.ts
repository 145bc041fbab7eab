import { asText } from '../../values.ts';
import type { Entry } from '../model.ts';
import type { PackHeader } from '../pack/write-pack.ts';
import { clip, dayOf } from '../text.ts';
import { wordsOf } from '../user-text.ts';
import { allowanceFor, clipToAllowance, MEMORY_TOKENS, STATE_TOKENS } from './allowance.ts';
import type { Digest, Note, UserRequest } from './digest.ts';
import { describeCommit } from './git.ts';
import { maskSecrets } from './secrets.ts';
import { describeTask } from './tasks.ts';
import { describeTodo } from './todos.ts';

const MAP_TOKENS = 1500;
/** For a heading's count of what was left out. */
const COUNT_TOKENS = 7;
const QUESTION_TOKENS = 130;
/** A cut path opens nothing, so this is more than any but an absurd one needs. */
const PATH_TOKENS = 200;

/** How many runs are listed, and how many of the files that were edited after each. */
const MAX_RUNS = 5;
const MAX_EDITED = 3;

/** A line that is about no one record has no index. */
type Line = Omit<UserRequest, 'index'> & { index?: number };

interface Section {
  title: string;
  /** Those to keep first come first. */
  notes: Line[];
  /** The allowance of one line, and of the section before any other has had its own. */
  each: number;
  share: number;
  /** Its lines are given whole, as far as the other sections leave room. */
  grows?: boolean;
  /** It gets more than its share only after that. */
  yields?: boolean;
  /** In place of the conversation's own. Paths take none: a weak password can be a folder's name too. */
  secrets?: string[];
}

/** `program` is how the model's shell starts tersel, and `historyFile` holds the records where the model can read them. */
type Named = Pick<PackHeader, 'id' | 'project' | 'trimmed'> & { program?: string; historyFile?: string };

function newestFirst<Item>(notes: Iterable<Item | undefined>): Item[] {
  return [...notes].filter((note) => note !== undefined).reverse();
}

type Filled = Omit<Section, 'secrets'> & { lines: string[]; secrets: Iterable<string> };

/** Masks first, since a clip can leave part of a credential without what gives it away. */
function excerpt(text: string, tokens: number, secrets: Iterable<string>): string {
  return clipToAllowance(maskSecrets(text, secrets), tokens);
}

function writeNote({ index, text, question }: Line, tokens: number, { secrets }: Filled): string {
  const line = excerpt(index === undefined ? `- ${text}` : `#${index} ${text}`, tokens, secrets);
  if (!question) return line;
  const asked = `#${question.index} (the assistant had asked) ${question.text}`;
  return `${line}\n${excerpt(asked, QUESTION_TOKENS, secrets)}`;
}

/** Adds lines to a section while they fit `room`, or `share` after the first. Returns what they cost. */
function addLines(section: Filled, room: number, share = room): number {
  const { title, notes, lines, each } = section;
  let spent = 0;
  for (const note of notes.slice(lines.length)) {
    const line = writeNote(note, each, section);
    const cost = allowanceFor(line) + (lines.length ? 0 : allowanceFor(title) + COUNT_TOKENS);
    if (spent + cost > (lines.length > 0 ? Math.min(room, share) : room)) break;
    lines.push(line);
    spent += cost;
  }
  return spent;
}

/** Lengthens a section's cut lines within `room`, and with `onlyWhole` only those that then are whole. */
function growLines(section: Filled, room: number, onlyWhole: boolean): number {
  const { notes, lines } = section;
  let spent = 0;
  for (const [at, line] of lines.entries()) {
    const note = notes[at] as Line;
    const before = allowanceFor(line);
    const longer = writeNote(note, onlyWhole ? 2 * MAP_TOKENS : before + room - spent, section);
    const cost = allowanceFor(longer) - before;
    if (longer.length <= line.length || spent + cost > room) continue;
    lines[at] = longer;
    spent += cost;
  }
  return spent;
}

/** Every section gets its share. What is left goes to more lines, and then to whole requests. */
function fit(head: string[], sections: Section[], limit: number, { secrets }: Digest): string {
  let left = head.reduce((rest, line) => rest - allowanceFor(line), limit);
  const filled: Filled[] = sections.map((section) => ({ secrets, ...section, lines: [] }));
  for (const section of filled) left -= addLines(section, left, section.share);
  for (const section of filled) if (!section.yields) left -= addLines(section, left);
  for (const onlyWhole of [true, false])
    for (const section of filled) if (section.grows) left -= growLines(section, left, onlyWhole);
  for (const section of filled) if (section.yields) left -= addLines(section, left);
  const body = filled.flatMap(({ title, notes, lines }) => {
    if (lines.length === 0) return [];
    const count = lines.length < notes.length ? ` (${lines.length} of ${notes.length})` : '';
    return [`${title}${count}:`, ...lines];
  });
  return [...head, ...body].join('\n');
}

function relativeTo(project: string, path: string): string {
  const root = project.replace(/[\\/]$/, '');
  const isInside = root !== '' && path.startsWith(root) && /^[\\/]/.test(path.slice(root.length));
  return isInside ? path.slice(root.length + 1) : path.replace(/^\.[\\/]/, '');
}

/** Each file once, however its calls spelled it, and none of those in `except`. */
function files(notes: Iterable<Note>, project: string, except: Note[] = []): Note[] {
  const listed = new Set(except.map(({ text }) => text));
  return newestFirst(notes).flatMap(({ index, text }) => {
    const path = relativeTo(project, text);
    if (listed.has(path)) return [];
    listed.add(path);
    return { index, text: path };
  });
}

/** Says which files were edited after a record, so that a verdict is not taken for a current one. */
function editedSince(digest: Digest, project: string, index: number): string {
  const later = [...digest.changed.values()].filter((note) => note.index > index);
  const paths = files(later, project).map(({ text }) => text);
  const more = paths.length > MAX_EDITED ? ` and ${paths.length - MAX_EDITED} more` : '';
  return paths.length > 0 ? ` (edited since: ${paths.slice(0, MAX_EDITED).join(', ')}${more})` : '';
}

/** The last test run is among them, however much has run since. */
function latestRuns(digest: Digest, project: string): Note[] {
  const all = newestFirst(digest.runs.values());
  const lastTest = all.find(({ isTest }) => isTest);
  const shown = all.filter((run, at) => at < MAX_RUNS - 1 || run === lastTest);
  return shown.map(({ index, started = index, command, result }) => ({
    index,
    text: `${command}${editedSince(digest, project, started)} -> ${result}`,
  }));
}

/** A carry has these whole, among its essentials. */
function openSections({ plan, tasks, todos }: Digest): Section[] {
  const running = newestFirst(tasks.values()).map((task) => ({ index: task.index, text: describeTask(task) }));
  const open = [...todos.values()].filter(({ isOpen }) => isOpen).map((todo) => ({ text: describeTodo(todo) }));
  return [
    { title: 'Plan', notes: newestFirst([plan]), each: PATH_TOKENS, share: 0, secrets: [] },
    { title: 'In the background, with no end reported', notes: running, each: 50, share: 100 },
    { title: 'Open to-do items', notes: open, each: 40, share: 100 },
  ];
}

function stateSections(digest: Digest, project: string): Section[] {
  const changed = files(digest.changed.values(), project);
  const read = files(digest.read.values(), project, changed);
  const commits = newestFirst(digest.commits).map((commit) => ({ index: commit.index, text: describeCommit(commit) }));
  return [
    { title: 'Latest runs, newest first', notes: latestRuns(digest, project), each: 110, share: 260 },
    { title: 'Files changed', notes: changed, each: PATH_TOKENS, share: 160, secrets: [] },
    { title: 'Branch', notes: newestFirst([digest.branch]), each: 60, share: 0 },
    { title: 'Commits', notes: commits, each: 40, share: 90, grows: true },
    { title: 'Saved originals (tersel cat <id>)', notes: newestFirst(digest.originals.values()), each: 15, share: 45 },
    { title: 'Files read', notes: read, each: PATH_TOKENS, share: 70, yields: true, secrets: [] },
  ];
}

function headOf(what: string, { id, trimmed, program = 'tersel', historyFile }: Named, { count }: Digest): string[] {
  return [
    `[tersel: ${what} of pack ${id}, ${count} records${trimmed ? ', large outputs trimmed' : ''}. #n is a record; newest first. After -> are a tool's words.]`,
    historyFile
      ? `Read a file again before you edit it. Record #n starts at the line "§n" of this file, which you can read and grep: ${historyFile}`
      : `For the rest run: ${program} search ${id} "query", then ${program} range ${id} a-b`,
  ];
}

/** Stands in for the whole history. */
export function renderMap(pack: Named, digest: Digest): string {
  const [last, ...earlier] = newestFirst(digest.asked);
  // The opening request usually states the job, so it is not left to compete with the newest.
  const first = earlier.pop();
  const replied = digest.awaitingReply ? 'Last from the assistant (a reply is still awaited)' : 'Last reply';
  const sections: Section[] = [
    { title: 'Last request', notes: newestFirst([last]), each: first ? 130 : 260, share: 0, grows: true },
    { title: replied, notes: newestFirst([digest.reply]), each: 120, share: 0 },
    { title: 'First request', notes: newestFirst([first]), each: 90, share: 0, grows: true },
    { title: 'Other requests', notes: earlier, each: 50, share: 340, grows: true },
    ...openSections(digest),
    ...stateSections(digest, pack.project),
  ];
  return fit(headOf('map', pack, digest), sections, MAP_TOKENS, digest);
}

/** Goes beside a client's own summary, which tells the story but drops paths, hashes and error text. */
export function renderWorkingState(pack: Named, digest: Digest): string {
  const all = [...openSections(digest), ...stateSections(digest, pack.project)];
  const sections = all.map((section) => ({ ...section, share: section.share * 0.7 }));
  return fit(headOf('working state', pack, digest), sections, STATE_TOKENS, digest);
}

/** The working state without a heading, for a text that says itself where the rest is. */
export function stateLines(digest: Digest, project: string): string[] {
  return fit([], stateSections(digest, project), STATE_TOKENS, digest).split('\n').filter(Boolean);
}

/** The few words on a conversation that its pack's header holds. None is a tool's. */
export function summarise(digest: Digest): Pick<PackHeader, 'title' | 'done' | 'unresolved'> {
  const todo = [...digest.todos.values()].find(({ isOpen }) => isOpen);
  const unanswered = digest.awaitingReply ? digest.asked.at(-1) : undefined;
  const open = todo?.text ?? unanswered?.text;
  return {
    title: excerpt(digest.asked[0]?.text ?? '', 30, digest.secrets),
    done: excerpt(digest.reply?.text ?? '', 40, digest.secrets),
    unresolved: excerpt(open ?? '', 40, digest.secrets),
  };
}

/** A bracket would end the marker early. */
const unbracketed = (text: string): string => text.replaceAll('[', '(').replaceAll(']', ')');

/** The facts for a memory, the most useful first. Those that start with a comma go on from the one before. */
function memoryFacts(digest: Digest, project: string): string[] {
  const test = newestFirst(digest.runs.values()).find(({ isTest }) => isTest);
  const isStale = test && editedSince(digest, project, test.started ?? test.index) !== '';
  const hash = digest.commits.at(-1)?.hash;
  const changed = files(digest.changed.values(), project);
  return [
    digest.branch && `; branch ${digest.branch.text}`,
    hash && `; last commit ${hash}`,
    test?.outcome && `; ${test.programs.at(-1)} ${test.outcome}${isStale ? ', before the last edits' : ''}`,
    ...changed.map(({ text }, at) => (at === 0 ? `; last changed ${text}` : `, ${text}`)),
  ].filter((fact): fact is string => Boolean(fact));
}

/** For the project's next conversation. It holds nothing that anyone said, since a secret in prose cannot be told. */
export function renderMemory({ id, time, project, program = 'tersel' }: PackHeader & Named, digest: Digest): string {
  const frame = (facts: string): string =>
    `[tersel: last conversation here, ${dayOf(time)}${unbracketed(facts)}. More: ${program} map ${id}]`;
  let facts = '';
  for (const fact of memoryFacts(digest, project)) {
    const longer = facts + clip(maskSecrets(fact, digest.secrets), 300);
    if (allowanceFor(frame(longer)) > MEMORY_TOKENS) break;
    facts = longer;
  }
  return frame(facts);
}

/** The map shows about this much of either side already. */
const SHOWN_CHARS = 300;
/** With the map, this stays under the 10,000 characters at which clients cut a hook's text. */
const MAX_CHARS = 1400;

/** The end of a message is where the question or the plan is, and the map has its start. */
function ending(text: string): string {
  return text.length > MAX_CHARS ? `…${text.slice(-MAX_CHARS).replace(/^[\udc00-\udfff]/, '')}` : text;
}

/** The last request and reply as they were written, where the map has only their start. */
function renderLastExchange(
  map: string,
  { asked, reply, secrets }: Digest,
  entryAt: (index: number) => Entry | undefined,
): string {
  const sides: [string, Note | undefined, (entry: Entry) => string][] = [
    ['request', asked.at(-1), wordsOf],
    ['reply', reply, ({ text }) => asText(text).trim()],
  ];
  return sides
    .flatMap(([name, note, clean]) => {
      const entry = note && entryAt(note.index);
      const text = entry ? maskSecrets(clean(entry), secrets) : '';
      return text.length > SHOWN_CHARS && !map.includes(text)
        ? `The last ${name} as written (#${note?.index}):\n${ending(text)}`
        : [];
    })
    .join('\n\n');
}

/** What a carry puts in place of the history: the map, and the last exchange where the map has cut it short. */
export function renderMapWithLastExchange(
  pack: Named,
  digest: Digest,
  entryAt: (index: number) => Entry | undefined,
): string {
  const map = renderMap(pack, digest);
  return [map, renderLastExchange(map, digest, entryAt)].filter(Boolean).join('\n\n');
}
