import { matchAt } from '../command/split.ts';
import type { Reducer } from '../reducer.ts';

const OPENS = /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b/i;
const UNSEEN = new Set(['script', 'style', 'svg', 'template']);
const BLOCK =
  /^(?:p|div|br|hr|li|tr|h[1-6]|title|section|article|header|footer|nav|main|aside|ul|ol|table|pre|blockquote|d[ltd]|form|option|details|summary|figure)$/;
/** These change what their text means, and so does an attribute that hides it, strikes it out or gives its state. */
const MEANINGFUL = new Set(['sup', 'sub', 'del', 's', 'strike', 'ins', 'ol', 'meter', 'progress']);
const STATE =
  /\s(?:hidden|disabled|checked|selected)(?=[=/>]|\s+[\w-]+=|\s*$)|display: ?none|line-through|class="[^"]*\bstrike/i;
const TAG = /<(?:[^<>"]|"[^"]{0,2000}"){1,2000}>/y;
const ENTITIES = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: ' ',
    mdash: '—',
    ndash: '–',
    hellip: '…',
    copy: '©',
  }),
);

function decode(text: string): string {
  return text.replace(/&(?:#(\d{1,6})|#x([0-9a-f]{1,5})|(\w{2,6}));/gi, (whole, decimal, hex, name) => {
    if (name) return ENTITIES.get(name) ?? whole;
    return String.fromCodePoint(decimal ? Number(decimal) : Number.parseInt(hex, 16));
  });
}

function attribute(tag: string, name: string): string | undefined {
  const [, double, single, bare] = new RegExp(`\\s${name}=(?:"([^"]*)"|'([^']*)'|([^\\s>]+))`, 'i').exec(tag) ?? [];
  const value = double ?? single ?? bare;
  return value === undefined || /^(?:#|data:|javascript:)/.test(value) ? undefined : decode(value);
}

/** What a tag itself contributes to the text. */
function tagText(name: string, tag: string, closing: boolean): string {
  if (closing) return BLOCK.test(name) ? '\n' : '';
  if (/^h[1-6]$/.test(name)) return `\n${'#'.repeat(Number(name[1]))} `;
  if (name === 'td' || name === 'th') return '|';
  const described = (...names: string[]): string => {
    const values = names.flatMap((one) => attribute(tag, one) || []);
    return values.length > 0 ? `[${name} ${values.join(' ')}]` : '';
  };
  if (name === 'img') return described('alt');
  if (name === 'script' || name === 'iframe') return described('src');
  if (name === 'form') return `\n${described('method', 'action')}`;
  if (name === 'input' || name === 'select' || name === 'textarea') return described('name', 'value');
  return BLOCK.test(name) ? '\n' : '';
}

/** Text cannot say where a cell spans others, or what an icon in it stands for. */
function needsMarkup(table: string): boolean {
  return /span=["']?(?!1\b)\d|<(?:table|svg)|<(?:i|span) class[^<>]*><\/|<img(?![^<>]* alt=["']\w)/.test(table);
}

function toText(html: string): string {
  const lower = html.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  const after = (closer: string, from: number): number =>
    lower.includes(closer, from) ? lower.indexOf(closer, from) + closer.length : html.length;
  const tags = /<(?:!--|(\/?)([a-z!?][\w-]*))/g;
  /** For each name, whether each of its open elements was left as markup. */
  const open = new Map<string, boolean[]>();
  const depthOf = (name: string): number => open.get(name)?.length ?? 0;
  let text = '';
  let at = 0;
  let link: string | undefined;
  for (let found = tags.exec(lower); ; found = tags.exec(lower)) {
    const between = html.slice(at, found?.index);
    text += decode(depthOf('pre') > 0 ? between.replace(/^ /gm, '\u00a0') : between.replace(/\s+/g, ' '));
    if (!found) return text;
    const [, closing, name = ''] = found;
    at = name ? found.index + (matchAt(TAG, html, found.index)?.[0].length ?? 0) : after('-->', found.index);
    if (at === found.index) at = after('>', at);
    const tag = html.slice(found.index, at);
    const end = !closing && (name === 'table' || name === 'math') ? after(`</${name}>`, at) : at;
    if (end > at && (name === 'math' || needsMarkup(lower.slice(at, end)))) {
      text += html.slice(found.index, end).replace(/\s+/g, ' ');
      at = tags.lastIndex = end;
      continue;
    }
    const states = open.get(name) ?? [];
    open.set(name, states);
    // Lines alone do not show an item's number, or which list is inside which.
    const isListed = (name === 'li' && depthOf('ol') > 0) || (name === 'ul' && depthOf('ul') + depthOf('ol') > 0);
    const stays = closing ? states.pop() : isListed || MEANINGFUL.has(name) || (!UNSEEN.has(name) && STATE.test(tag));
    if (!closing) states.push(stays === true);
    const said = tagText(name, tag, closing === '/');
    // A line break in a cell would take the rest of the row from under its headings.
    const flat = depthOf('table') > 0 && name !== 'tr' ? said.replace('\n', ' ') : said;
    text += stays ? tag.replace(/\s+/g, ' ') + (said.includes('\n') ? flat : '') : flat;
    if (name === 'a' && closing && link) text += ` (${link})`;
    if (name === 'a') link = closing ? undefined : attribute(tag, 'href');
    if (!closing && UNSEEN.has(name) && !tag.endsWith('/>')) at = after('>', after(`</${name}`, at));
    tags.lastIndex = at;
  }
}

function startOfPage(lines: readonly string[]): number {
  return lines.slice(0, 80).findIndex((line) => OPENS.test(line.slice(0, 200)));
}

export function isPage(lines: readonly string[]): boolean {
  return startOfPage(lines) >= 0;
}

/** A web page as its text and links. What stands before the page, such as response headers, stays. */
export const htmlToText: Reducer = (lines) => {
  const start = startOfPage(lines);
  const close = lines.findLastIndex((line) => /<\/html>/i.test(line));
  const end = close < start ? lines.length : close + 1;
  const text = toText(lines.slice(start, end).join('\n')).split('\n');
  const page = text.map((line) => line.replace(/^ +/, '').replaceAll('\u00a0', ' ').trimEnd()).filter(Boolean);
  // The shell of an application has next to no text, so its markup is what was wanted.
  if (page.join('').length < 200) return undefined;
  return { lines: [...lines.slice(0, start), ...page, ...lines.slice(end)], dropped: 'markup, scripts and styles' };
};
