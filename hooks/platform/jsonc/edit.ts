import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../values.ts';
import { type Member, type Node, parseJsonc } from './parse.ts';

/** Edits by offset. `removeMember` undoes `insertMember` byte for byte. */

export function splice(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function lineEnding(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** The line break and indentation before `at`, if it starts a line. */
function leadBefore(text: string, at: number): string | undefined {
  const start = text.lastIndexOf('\n', at) + 1;
  const indent = text.slice(start, at);
  if (start === 0 || !/^[ \t]*$/.test(indent)) return undefined;
  return (text[start - 2] === '\r' ? '\r\n' : '\n') + indent;
}

function render(text: string, value: unknown, lead: string | undefined): string {
  if (lead === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ').replaceAll('\n', lead);
}

function insertMember(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const last = parent.members?.at(-1);
  const lead = last && leadBefore(text, last.start);
  const entry = (key === undefined ? '' : `${JSON.stringify(key)}: `) + render(text, value, lead);
  if (!last) return splice(text, parent.start + 1, parent.start + 1, entry);
  const after = last.comma === undefined ? last.node.end : last.comma + 1;
  // A comment at the end of the last line stays with that line.
  const at = after + (lead ? (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(after, parent.end))?.[0].length ?? 0) : 0);
  if (last.comma !== undefined) return splice(text, at, at, `${lead ?? ' '}${entry},`);
  return splice(splice(text, at, at, (lead ?? ' ') + entry), after, after, ',');
}

export function removeMember(text: string, parent: Node, member: Member): string {
  const previous = parent.members?.[parent.members.indexOf(member) - 1];
  const end = member.comma === undefined ? member.node.end : member.comma + 1;
  // The line break before the member stays if it is all that ends a comment.
  const endsComment = text.slice(previous?.comma ?? parent.start, member.start).includes('//');
  const lead = endsComment && !/^[ \t]*[\r\n]/.test(text.slice(end)) ? undefined : leadBefore(text, member.start);
  const space = previous && text[member.start - 1] === ' ' ? 1 : 0;
  const without = splice(text, member.start - (lead?.length ?? space), end);
  const comma = member.comma === undefined ? previous?.comma : undefined;
  return comma === undefined ? without : splice(without, comma, comma + 1);
}

/** The last of two equal keys is the one that counts, as in `JSON.parse`. */
export function memberOf(node: Node | undefined, key: string | undefined): Member | undefined {
  return node?.members?.findLast((member) => member.key === key);
}

export function nodeAt(text: string, keys: readonly string[]): Node | undefined {
  return keys.reduce((node, key) => memberOf(node, key)?.node, parseJsonc(text));
}

export const sameValue = (a: unknown, b: unknown): boolean => isDeepStrictEqual(a, b);

/** Sets a property, and makes the objects on the way to it. */
export function setValue(text: string, keys: readonly string[], value: unknown): string {
  const nest = (from: number): unknown => keys.slice(from).reduceRight((inner, key) => ({ [key]: inner }), value);
  let node = parseJsonc(text);
  if (!node) {
    const eol = lineEnding(text);
    return `${text}${text === '' || text.endsWith('\n') ? '' : eol}${render(text, nest(0), eol)}${eol}`;
  }
  for (const [depth, key] of keys.entries()) {
    if (!isObject(node.value)) throw new SyntaxError(`"${keys.slice(0, depth).join('.')}" must be an object`);
    const member: Member | undefined = memberOf(node, key);
    if (!member) return insertMember(text, node, key, nest(depth + 1));
    node = member.node;
  }
  return splice(text, node.start, node.end, JSON.stringify(value));
}

export function removeValue(text: string, keys: readonly string[]): string {
  const parent = nodeAt(text, keys.slice(0, -1));
  const member = memberOf(parent, keys.at(-1));
  return parent && member ? removeMember(text, parent, member) : text;
}

export function appendItem(text: string, keys: readonly string[], item: unknown): string {
  const list = nodeAt(text, keys);
  if (!list) return setValue(text, keys, [item]);
  if (!Array.isArray(list.value)) throw new SyntaxError(`"${keys.join('.')}" must be an array`);
  return insertMember(text, list, undefined, item);
}

export function removeItem(text: string, keys: readonly string[], item: unknown): string {
  const list = nodeAt(text, keys);
  const member = list?.members?.findLast(({ key, node }) => key === undefined && sameValue(node.value, item));
  return list && member ? removeMember(text, list, member) : text;
}

/** Whether the object or array holds nothing, not even a comment. */
export function isBare(text: string, keys: readonly string[]): boolean {
  const node = nodeAt(text, keys);
  return node?.members !== undefined && text.slice(node.start + 1, node.end - 1).trim() === '';
}
