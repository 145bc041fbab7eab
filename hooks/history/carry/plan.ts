import { estimateTokens } from '../../compress/tokens.ts';
import { asText } from '../../values.ts';
import { type Entry, hasFailed } from '../model.ts';
import { entryText, keepEnds } from '../text.ts';
import type { Essential } from './essentials.ts';
import { excerptOf, findFocus } from './focus.ts';
import { gistOf, isRemark } from './gist.ts';
import { withoutSpent, withRelativePaths } from './lean.ts';
import { namesIn, takeNames } from './names.ts';
import { bodyOf, heldUnder, type Role, roleOf, standingCarries, startOfContext, tokensOf } from './records.ts';
import { roomFor } from './sizes.ts';
import { isSmallEdit, SMALL_TOKENS, writeStub, writesMessage } from './stub.ts';

/** Chooses what a carry holds of each record. It always starts from all of them, so a second carry loses no more. */

export interface Kept {
  text: string;
  /** The text is not all of the record. */
  folded: boolean;
}

export interface Plan {
  /** By the record's index. */
  kept: Map<number, Kept>;
  /** Names that the assistant has used, and that nothing kept shows. */
  names: string[];
}

/** What a record's title and address cost. */
const TITLE_TOKENS = 9;
/** For the opening lines and the working state. */
const FRAME_TOKENS = 800;
const MIN_OLDER_TOKENS = 3000;
/** For the requests from before the client's last compaction, which its summary stands for. */
const EARLIER_REQUESTS_TOKENS = 2500;
/** The shares of the older part's room that the answers, the reports and the names in use may take. */
const ANSWERS_SHARE = 0.65;
const REPORTS_SHARE = 0.35;
const NAMES_SHARE = 0.14;
/** The shares of what is then left that go first to the smallest edits and to the commands that failed. */
const SMALL_EDITS_SHARE = 0.2;
const FAILURES_SHARE = 0.1;
/** Where the answers alone outgrow the older part, they may take this share of the room on top. */
const TALK_SHARE = 0.35;
/** The older part gets less where the carry would otherwise be over this share of the history. */
const MAX_SHARE = 0.42;
/** A request this short, such as "Go with B", means nothing without the answer before it. */
const SHORT_REQUEST_CHARS = 200;
/** A command's short result often holds a figure that is asked for later. */
const SHORT_RUN_TOKENS = 400;
const CLIPPED_CHARS = 600;
/** The share of the older part's room that the work at hand may take, and what a file in use and a long plan get of it. */
const FOCUS_SHARE = 0.4;
const EXCERPT_CHARS = 3000;
const PLAN_CHARS = 5000;
/** After so many records in a row that did not fit, the rest are not tried. */
const MAX_MISSES = 12;
const NAMED_RECORDS = 600;

interface Planning {
  /** Without echoes, finished scripts and the project's own path. */
  entries: readonly Entry[];
  /** Those of them that have lost some text by that. */
  trimmed: Set<Entry>;
  roles: Role[];
  kept: Map<number, Kept>;
  known: Set<string>;
  spent: number;
}

type Form = (entry: Entry, planning: Planning) => Kept;

const whole: Form = (entry, { trimmed }) => ({ text: bodyOf(entry), folded: trimmed.has(entry) });

const clipped: Form = (entry) => {
  const body = bodyOf(entry);
  return { text: keepEnds(body, CLIPPED_CHARS), folded: body.length > CLIPPED_CHARS };
};

const shortened: Form = (entry) => {
  const body = bodyOf(entry);
  return { text: gistOf(body, CLIPPED_CHARS), folded: body.length > CLIPPED_CHARS };
};

const stubbed: Form = (entry, planning) => {
  if (tokensOf(entry) <= SMALL_TOKENS || roleOf(entry) === 'reply') return whole(entry, planning);
  const text = writeStub(entry, planning.known);
  return text.length < bodyOf(entry).length ? { text, folded: true } : whole(entry, planning);
};

/** Keeps the records in the order given, each if it fits in what is left of `room`. */
function keep(planning: Planning, indexes: readonly number[], form: Form, room: number): void {
  const limit = planning.spent + room;
  let misses = 0;
  for (const index of indexes) {
    if (planning.kept.has(index)) continue;
    const entry = planning.entries[index] as Entry;
    const kept = form(entry, planning);
    const cost = TITLE_TOKENS + (kept.folded ? estimateTokens(kept.text) : tokensOf(entry));
    misses = planning.spent + cost > limit ? misses + 1 : 0;
    if (misses > MAX_MISSES) return;
    if (misses > 0) continue;
    planning.kept.set(index, kept);
    planning.spent += cost;
    for (const name of namesIn(kept.text)) planning.known.add(name);
  }
}

/** Spends what is left on giving folded records in full. */
function unfold(planning: Planning, indexes: readonly number[], room: number): void {
  const limit = planning.spent + room;
  for (const index of indexes) {
    const kept = planning.kept.get(index);
    const entry = planning.entries[index] as Entry;
    const extra = kept?.folded ? tokensOf(entry) - estimateTokens(kept.text) : Number.POSITIVE_INFINITY;
    if (planning.spent + extra > limit) continue;
    planning.kept.set(index, whole(entry, planning));
    planning.spent += extra;
  }
}

/** The indexes of the records with one of the roles, newest first. */
function withRole({ roles }: Planning, ...wanted: Role[]): number[] {
  return [...roles.keys()].filter((index) => wanted.includes(roles[index] as Role)).reverse();
}

/** The newest records that fit, and in the middle of a turn the results that the model has not seen yet. */
function findRecent(planning: Planning, from: number, room: number, keepsUnseen: boolean): number[] {
  const { entries } = planning;
  const last = entries.at(-1);
  const recent: number[] = [];
  let spent = 0;
  for (const index of withRole(planning, 'request', 'reply', 'call', 'report')) {
    const entry = entries[index] as Entry;
    const unseen = last?.role === 'tool' && last.req !== undefined && entry.req === last.req;
    spent += TITLE_TOKENS + tokensOf(entry);
    if (index < from || (spent > room && !(unseen && keepsUnseen))) break;
    recent.push(index);
  }
  return recent;
}

/** The replies that end a turn, newest first. The `offers` that a short request answers stand before the others. */
function findAnswers(planning: Planning): { answers: number[]; offers: number } {
  const messages = withRole(planning, 'request', 'reply');
  const answers = messages.flatMap((index, at) => {
    const next = messages[at - 1];
    if (planning.roles[index] !== 'reply' || (next !== undefined && planning.roles[next] !== 'request')) return [];
    const isShort = next === undefined || bodyOf(planning.entries[next] as Entry).length <= SHORT_REQUEST_CHARS;
    const offers = /\?|^[^\w\n]*(?:option|[1-9A-C][.):])/im.test(asText(planning.entries[index]?.text));
    return { index, rank: Number(isShort && offers) };
  });
  return {
    answers: answers.sort((a, b) => b.rank - a.rank).map(({ index }) => index),
    offers: answers.filter(({ rank }) => rank > 0).length,
  };
}

function keepEssentials(planning: Planning, essentials: readonly Essential[]): void {
  for (const { text, index } of essentials) {
    planning.spent += TITLE_TOKENS + estimateTokens(text);
    if (index !== undefined) planning.kept.set(index, { text, folded: false });
    for (const name of namesIn(text)) planning.known.add(name);
  }
}

/** A client's compaction may have left the last requests before it in context, and the first one states the job. */
function keepEarlierRequests(planning: Planning, from: number, room: number): void {
  const requests = withRole(planning, 'request').filter((index) => index < from);
  const end = planning.spent + room;
  keep(planning, [...requests.slice(-1), ...requests], clipped, room);
  unfold(planning, requests, end - planning.spent);
}

function* namesInUse({ entries, known }: Planning): Generator<string> {
  const listed = new Set(known);
  for (const entry of entries.slice(-NAMED_RECORDS).reverse()) {
    if (entry.role !== 'assistant' && entry.role !== 'tool') continue;
    for (const name of namesIn(entryText({ ...entry, output: '' }))) {
      if (!listed.has(name)) yield name;
      listed.add(name);
    }
  }
}

function sumTokens(entries: readonly Entry[]): number {
  return entries.reduce((sum, entry) => sum + (roleOf(entry) === 'nothing' ? 0 : tokensOf(entry)), 0);
}

/** The size of the history as the model has it now, in which an earlier carry stands for the records before it. */
export function heldTokens(entries: readonly Entry[]): number {
  const { carry = '', from } = heldUnder(entries, standingCarries(entries).at(-1));
  return estimateTokens(carry) + sumTokens(entries.slice(from));
}

/** Every answer is kept short before any is kept whole, and only the short forms may take the `extra` room. */
function keepAnswers(planning: Planning, room: number, extra: number): number[] {
  const { answers, offers } = findAnswers(planning);
  const end = planning.spent + room;
  const most = room + Math.max(0, extra);
  keep(planning, answers.slice(0, offers), whole, most * 0.5);
  keep(planning, answers, shortened, end + Math.max(0, extra) - planning.spent);
  unfold(planning, answers, end - planning.spent);
  return answers;
}

function keepFocus(planning: Planning, from: number, room: number): void {
  const { plan, findings, edits, views, names } = findFocus(planning.entries, from);
  const end = planning.spent + room;
  const rest = (): number => end - planning.spent;
  const excerpted: Form = (entry) => {
    const output = excerptOf(asText(entry.output), names, EXCERPT_CHARS);
    if (tokensOf(entry) <= EXCERPT_CHARS / 4) return whole(entry, planning);
    return output ? { text: bodyOf({ ...entry, output }), folded: true } : stubbed(entry, planning);
  };
  const outlined: Form = (entry) => ({ text: gistOf(bodyOf(entry), PLAN_CHARS), folded: true });
  keep(planning, findings, whole, rest() * 0.4);
  keep(planning, plan, whole, rest() * 0.7);
  keep(planning, plan, outlined, rest() * 0.7);
  keep(planning, edits, whole, rest() * 0.4);
  keep(planning, views, excerpted, rest());
}

/** What was said and changed is worth more than what was looked at, which can be looked at again. */
function keepOlder(planning: Planning, answers: number[], room: number, end: number): void {
  const { entries, roles } = planning;
  const older = withRole(planning, 'reply', 'call', 'report');
  const where = (test: (entry: Entry, role?: Role) => boolean): number[] =>
    older.filter((index) => test(entries[index] as Entry, roles[index]));
  const isAside = (entry: Entry, role?: Role): boolean => role === 'reply' && isRemark(asText(entry.text));
  const reports = where((entry, role) => role === 'report' || entry.kind === 'agent' || writesMessage(entry));
  const smallEdits = where((entry) => entry.kind === 'edit' && !hasFailed(entry) && isSmallEdit(entry));
  const failures = where((entry) => Boolean(entry.command) && hasFailed(entry));
  const work = where((entry, role) => (role === 'reply' && !isAside(entry, role)) || entry.kind === 'edit');
  const substance = where((entry, role) => !isAside(entry, role));
  const shortRuns = where((entry) => Boolean(entry.command) && tokensOf(entry) <= SHORT_RUN_TOKENS);

  const rest = (): number => end - planning.spent;
  keep(planning, reports, stubbed, room * REPORTS_SHARE);
  keep(planning, smallEdits, stubbed, rest() * SMALL_EDITS_SHARE);
  keep(planning, failures, stubbed, rest() * FAILURES_SHARE);
  keep(planning, work, stubbed, rest() * 0.75);
  keep(planning, substance, stubbed, rest());
  keep(planning, older, stubbed, rest());
  unfold(planning, [...answers, ...reports, ...shortRuns, ...work], rest());
}

/** A `limit` in tokens takes room from all but the essentials. */
export function planCarry(
  entries: readonly Entry[],
  essentials: readonly Essential[],
  project: string,
  limit = Number.POSITIVE_INFINITY,
): Plan {
  const trimmed = new Set<Entry>();
  const lean = entries.map((entry) => {
    const relative = withRelativePaths(entry, project);
    const rest = withoutSpent(relative);
    if (rest !== relative) trimmed.add(rest);
    return rest;
  });
  const planning: Planning = {
    entries: lean,
    trimmed,
    roles: entries.map(roleOf),
    kept: new Map(),
    known: new Set(),
    spent: FRAME_TOKENS,
  };
  const left = (): number => limit - planning.spent;
  const from = startOfContext(entries);

  keepEssentials(planning, essentials);
  keepEarlierRequests(planning, from, Math.min(EARLIER_REQUESTS_TOKENS, left() * 0.3));
  const history = sumTokens(entries.slice(from));
  const half = roomFor(history) / 2;
  const recent = findRecent(planning, from, Math.min(half, left() * 0.4), half <= left() * 0.4);
  const roomEnd = planning.spent + 2 * half;
  keep(planning, recent, whole, Number.POSITIVE_INFINITY);

  const roomLeft = (): number => {
    const wanted = Math.min(Math.max(half / 2, roomEnd - planning.spent), MAX_SHARE * history - planning.spent);
    return Math.min(left(), Math.max(MIN_OLDER_TOKENS, wanted));
  };
  keepFocus(planning, from, roomLeft() * FOCUS_SHARE);
  const room = roomLeft();
  const share = MAX_SHARE * history - planning.spent;
  const start = planning.spent;
  const forTalk = Math.min(2 * half * TALK_SHARE, share - room, left() - room);
  const answers = keepAnswers(planning, room * ANSWERS_SHARE, forTalk);
  const end = Math.max(start + room, planning.spent + room * (1 - ANSWERS_SHARE));
  keepOlder(planning, answers, room, end - room * NAMES_SHARE);
  return { kept: planning.kept, names: takeNames(namesInUse(planning), end - planning.spent) };
}
