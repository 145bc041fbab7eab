import { asText } from '../values.ts';
import type { Entry } from './model.ts';

/**
 * Clients store their own additions inside the user's message. Where a transcript's structure does not say who wrote a
 * text, this tells by its form. Clients add at the ends of a message, so an element in the middle is the user's.
 */

export interface UserText {
  /** What the user typed. */
  words: string;
  /** The message without its notes. It may still hold the client's notices. */
  rest: string;
  /** Files, skills, other agents' reports, and whatever else the client added that the model still needs. */
  notes: Entry[];
}

interface Element {
  tag: string;
  attributes: string;
  text: string;
  body: string;
}

const REPORT = /^(?:[a-z]+[-_]notification|teammate-message|user_action)$/;
/** The source of the note that each of these elements becomes. A `file` names its own. */
const NOTE_SOURCES = new Map([
  ['skill', 'skill'],
  ['skill-context', 'skill'],
  ['ide_selection', 'editor'],
  ['ide_opened_file', 'editor'],
  ['bash-stdout', 'shell'],
  ['bash-stderr', 'shell'],
  ['user_shell_command', 'shell'],
]);
/** What these say is sent again, or is of no use later. */
const NOTICE = new RegExp(
  `^(?:${[
    'system[-_](?:reminder|notification)|(?:hook|session|environment|codex_internal)_context|user_instructions',
    'INSTRUCTIONS|recommended_plugins|turn_aborted|current_datetime',
    'local-command-[a-z]+|command-(?:name|message|args)|bash-input|user-memory-input',
  ].join('|')})$`,
);
/** People paste these, and no client names an element of its own so. */
const MARKUP =
  /^(?:html|head|body|div|span|p|a|ul|ol|table|form|button|section|nav|svg|script|style|template|pre|code)$/i;

const OPENING = /^<([A-Za-z][\w:-]{0,60})(\s[^<>]{0,1000})?>/;
const CLOSING = /<\/([A-Za-z][\w:-]{0,60})>$/;
/** Components are pasted too, and those start with a capital. */
const SELF_CLOSING = /^<[a-z]+[:_-][\w:-]{1,60}(?:\s[^<>]{0,1000})?\/>$/;
const REFERENCED_START = '\n--- Content from referenced files ---';
const REFERENCED_END = '\n--- End of content ---';
const RELAYED = /^\s*Another Claude session sent a message/;
const INTERRUPTION = /^\s*\[Request interrupted[^\]\n]{0,40}\]/;
const NOT_TYPED =
  /^(?:\[tersel: |This session is being continued from|Caveat: The messages below|Base directory for this skill|# AGENTS\.md instructions(?: for |\n|$))/;
/** Markers of this kind stand only in a tool's output, so a message that starts with one quotes it. */
const QUOTED_MARKER = /^\[tersel: (?:cut|same output|limited to) /;
const POINTER = /\nFull transcript available at.{0,1000}$/;

export const quotesMarker = (text: string): boolean => QUOTED_MARKER.test(text);

export const noteOf = (source: string, text: string): Entry => ({ role: 'note', source, text });

function sourceOf({ tag, attributes }: Element): string | undefined {
  if (tag === 'file') return /^ name="([^"]*)"/.exec(attributes)?.[1];
  return REPORT.test(tag) && !NOTICE.test(tag) ? 'agent' : NOTE_SOURCES.get(tag);
}

const isClients = (element: Element): boolean => sourceOf(element) !== undefined || NOTICE.test(element.tag);

/** Where an element ends. A file may hold its own closing tag, so it runs to the last one before the next file. */
function findClosing(text: string, tag: string): number {
  const closing = `</${tag}>`;
  const first = text.indexOf(closing);
  if (first < 0 || tag !== 'file') return first;
  const next = text.indexOf('<file name="', first);
  const last = text.slice(first, next < 0 ? undefined : next).lastIndexOf(`\n${closing}`);
  return first + last + 1;
}

/** A tag that is never closed starts no element. */
function leadingElement(text: string): Element | undefined {
  const [start = '', tag = '', attributes = ''] = OPENING.exec(text) ?? [];
  const closing = tag ? findClosing(text, tag) : -1;
  if (closing < 0) return undefined;
  return {
    tag,
    attributes,
    text: text.slice(0, closing + `</${tag}>`.length),
    body: text.slice(start.length, closing),
  };
}

function trailingElement(text: string): Element | undefined {
  const tag = CLOSING.exec(text.slice(-70))?.[1];
  const start = tag ? text.lastIndexOf(`<${tag}`) : -1;
  const element = start < 0 ? undefined : leadingElement(text.slice(start));
  return element && text.endsWith(element.text) ? element : undefined;
}

interface Peeled {
  leading: Element[];
  middle: string;
  trailing: Element[];
}

/** Takes the wanted elements off both ends of a text. */
function peel(text: string, isWanted: (element: Element) => boolean): Peeled {
  const leading: Element[] = [];
  const trailing: Element[] = [];
  let middle = text.trim();
  for (let one = leadingElement(middle); one && isWanted(one); one = leadingElement(middle)) {
    leading.push(one);
    middle = middle.slice(one.text.length).trimStart();
  }
  for (let one = trailingElement(middle); one && isWanted(one); one = trailingElement(middle)) {
    trailing.unshift(one);
    middle = middle.slice(0, -one.text.length).trimEnd();
  }
  return { leading, middle, trailing };
}

function notesOf(elements: readonly Element[]): Entry[] {
  return elements.flatMap((element) => {
    const source = sourceOf(element);
    const isBare = element.tag === 'file' || source === 'shell';
    return source === undefined ? [] : noteOf(source, isBare ? element.body.trim() : element.text);
  });
}

/** The files that `@name` brought in, which follow the message between two marker lines. */
function cutReferencedFiles(text: string): Omit<UserText, 'words'> {
  const start = text.indexOf(REFERENCED_START);
  if (start < 0) return { rest: text, notes: [] };
  const last = text.lastIndexOf(REFERENCED_END);
  const end = last > start ? last : text.length;
  const [, ...parts] = text.slice(start, end).split(/\nContent from @(.{1,1000}):\n/);
  const notes = parts.flatMap((path, at) => (at % 2 ? [] : noteOf(path, (parts[at + 1] ?? '').trim())));
  return { rest: text.slice(0, start) + text.slice(end + REFERENCED_END.length), notes };
}

/** A command that prompts the model opens with its message. One that the client runs itself opens with its name. */
function commandIn(elements: readonly Element[]): string {
  const bodyOf = (wanted: string): string => elements.find(({ tag }) => tag === wanted)?.body.trim() ?? '';
  const args = bodyOf('command-args');
  if (bodyOf('bash-input')) return `!${bodyOf('bash-input')}`;
  if (bodyOf('user-memory-input')) return `# ${bodyOf('user-memory-input')}`;
  if (elements[0]?.tag === 'command-message') return `${bodyOf('command-name')} ${args}`.trim();
  // One word after such a command is a setting, as in `/model opus`, unless the command takes a request.
  const isRequest = /\s/.test(args) || /^\/(?:plan|goal)$/.test(bodyOf('command-name'));
  return isRequest && !NOT_TYPED.test(args) ? args : '';
}

/** Whether elements of one name hold all of a text, as when a client reports events in the user's place. */
function isWrapped(text: string): boolean {
  const tag = OPENING.exec(text)?.[1];
  if (SELF_CLOSING.test(text)) return true;
  if (!tag || MARKUP.test(tag)) return false;
  const whole = text.replace(POINTER, '');
  const isNested = whole.endsWith(`</${tag}>`) && whole.slice(1, whole.indexOf(`</${tag}>`)).includes(`<${tag}`);
  return isNested || peel(whole, (element) => element.tag === tag).middle === '';
}

const noticesIn = (elements: readonly Element[]): string[] =>
  elements.flatMap((element) => (sourceOf(element) === undefined ? element.text : []));

export function splitUserText(text: string): UserText {
  const first = leadingElement(text.trim());
  // A client may put a line of its own after a report, such as where to find the rest.
  const isReport = RELAYED.test(text) || (first !== undefined && sourceOf(first) === 'agent');
  if (isReport) return { words: '', rest: '', notes: [noteOf('agent', text)] };
  const referenced = cutReferencedFiles(text);
  const { leading, middle, trailing } = peel(referenced.rest, isClients);
  const elements = [...leading, ...trailing];
  const notes = [...notesOf(elements), ...referenced.notes];
  if (isWrapped(middle)) return { words: '', rest: '', notes: [noteOf('message', middle), ...notes] };
  const own = NOT_TYPED.test(middle) ? '' : middle.replace(INTERRUPTION, '');
  const words = `${commandIn(elements)}\n${own}`.trim();
  const withNotices = [...noticesIn(leading), middle, ...noticesIn(trailing)].join('\n').trim();
  return { words, rest: notes.length > 0 ? withNotices : text, notes };
}

/** For a message that is known to be the user's, but into which the client puts the files and skills that it names. */
export function splitTypedText(text: string): Omit<UserText, 'rest'> {
  const referenced = cutReferencedFiles(text);
  const isNamed = (element: Element): boolean => ['file', 'skill'].includes(element.tag) && isClients(element);
  const { leading, middle, trailing } = peel(referenced.rest, isNamed);
  return { words: middle, notes: [...notesOf([...leading, ...trailing]), ...referenced.notes] };
}

/** What the user typed or chose in a record. It is empty for a record of anyone else's. */
export function wordsOf({ role, typed, text }: Entry): string {
  if (role !== 'user') return '';
  return typed ? asText(text).trim() : splitUserText(asText(text)).words;
}
