import type { JsonEntry } from '../../../clients/types.ts';
import { nodeAt, removeMember, splice } from '../../../hooks/platform/jsonc/edit.ts';
import { type Member, type Node, parseJsonc } from '../../../hooks/platform/jsonc/parse.ts';
import { valueAt } from '../../../hooks/values.ts';
import { namesHook, sameInAnyHome } from './marks.ts';

/** A JSON entry that starts the hook is known by its command, whatever else the user has changed in it. */

function nodesIn(node: Node | undefined): Node[] {
  return node ? [node, ...(node.members ?? []).flatMap((member) => nodesIn(member.node))] : [];
}

function commandOf({ value }: JsonEntry): string | undefined {
  const values = nodesIn(parseJsonc(JSON.stringify({ value }))).map((node) => node.value);
  return values.filter((one) => typeof one === 'string').find(namesHook);
}

function ownCommands(node: Node | undefined, entry: JsonEntry): Node[] {
  const command = commandOf(entry);
  return nodesIn(node).filter(({ value }) => typeof value === 'string' && sameInAnyHome(value, command));
}

export function runsHook(entry: JsonEntry): boolean {
  return commandOf(entry) !== undefined;
}

export function holdsHook(text: string, entry: JsonEntry): boolean {
  return ownCommands(nodeAt(text, entry.keys), entry).length > 0;
}

/** The items that start the hook. From a group that has the user's hooks as well, only tersel's own is taken. */
function ownItems(list: Node | undefined, entry: JsonEntry): { list: Node; item: Member }[] {
  if (!list?.members || !Array.isArray(list.value)) return [];
  const isOwn = ({ node }: Member): boolean => ownCommands(node, entry).length > 0;
  return list.members.filter(isOwn).flatMap((item) => {
    const group = item.node.members?.find(({ node }) => Array.isArray(node.value))?.node;
    return group?.members?.some(isOwn) && !group.members.every(isOwn) ? ownItems(group, entry) : [{ list, item }];
  });
}

/** Takes out the items that start the hook, all but the first `keep`. */
export function removeHooks(text: string, entry: JsonEntry, keep = 0): string {
  const last = ownItems(nodeAt(text, entry.keys), entry).slice(keep).at(-1);
  return last ? removeHooks(removeMember(text, last.list, last.item), entry, keep) : text;
}

/** Points the entry at this home's hook, and drops its copies. It keeps its place, to which approvals can be tied. */
export function repointHook(text: string, entry: JsonEntry): string {
  const command = commandOf(entry);
  const nodes = ownCommands(nodeAt(text, entry.keys), entry);
  // Of two copies the one that already works stays, since it may be the approved one.
  const items = ownItems(nodeAt(text, entry.keys), entry);
  const dead = items.find(({ item }) => ownCommands(item.node, entry).every(({ value }) => value !== command));
  if (dead && items.length > 1) return repointHook(removeMember(text, dead.list, dead.item), entry);
  const repointed = nodes
    .filter(({ value }) => value !== command)
    .reduceRight((rest, { start, end }) => splice(rest, start, end, JSON.stringify(command)), text);
  return removeHooks(repointed, entry, 1);
}

/** The parts that would go with the entry, if the user has changed them or written a comment in them. */
export function editedHooks(text: string, entry: JsonEntry): string[] {
  const node = nodeAt(text, entry.keys);
  if (!node || !holdsHook(text, entry)) return [];
  const parts = entry.kind === 'item' ? ownItems(node, entry).map(({ item }) => item.node) : [node];
  const written = [entry.value, [valueAt(entry.value, ['hooks'])].flat()[0]];
  const hasComment = (source: string): boolean => /\/[/*]/.test(source.replace(/"(?:[^"\\]|\\.)*"/g, ''));
  return parts.flatMap(({ start, end, value }) => {
    const source = text.slice(start, end);
    return hasComment(source) || !written.some((one) => sameInAnyHome(one, value)) ? [source] : [];
  });
}
