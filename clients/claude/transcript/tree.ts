import { hashText } from '../../../hooks/compress/hash.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { contentText } from '../../shared/transcripts/reader.ts';
import { RESTORED_END, RESTORED_START } from '../marks.ts';

/** A transcript is a tree that only grows. This finds its rows that were rewound, and those that are copies. */

interface Node {
  /** The row's place among the rows of the conversation. */
  place: number;
  parent?: Node;
  /** Of a row of the model's, the id of its message. */
  message?: string;
  /** The row is a tool's result, or something that the client attached. */
  follows?: 'result' | 'attachment';
  /** The row that a compaction copied to make this one. */
  original?: Node;
}

const LINKED = ['user', 'assistant', 'system', 'attachment'];

/** Until the next message, this row is all that shows a rewind. Its `leafUuid` is where the conversation now ends. */
const marksRewind = (row: Row): boolean => row.type === 'last-prompt' && row.explicit === true;

/** A subagent's own file is all sidechain. In the parent's file those rows were never in the parent's context. */
export function* conversationRows(rows: Iterable<Row>): Generator<Row> {
  const seen = new Set<unknown>();
  let sidechain: boolean | undefined;
  let isRestored = false;
  for (const row of rows) {
    const text = row.type === 'user' ? contentText(asFields(row.message).content) : '';
    const wasRestored = isRestored;
    if (text.startsWith(RESTORED_START) || text.startsWith(RESTORED_END)) isRestored = text.startsWith(RESTORED_START);
    // An undo copies the history from before a carry, which the transcript has already.
    if (wasRestored) continue;
    if (marksRewind(row) || row.type === 'queue-operation') yield row;
    if (row.uuid ? seen.has(row.uuid) : !LINKED.includes(asText(row.type))) continue;
    seen.add(row.uuid);
    sidechain ??= row.isSidechain === true;
    if (sidechain === (row.isSidechain === true)) yield row;
  }
}

/** What a copy has in common with its original, even where a hook has rebuilt its text. */
function identify(row: Row): string | undefined {
  const { id, content = asFields(row.attachment).prompt } = asFields(row.message);
  const call = asRows(content).find(({ type }) => type === 'tool_use' || type === 'tool_result');
  if (call) return `${call.type} ${asText(call.id ?? call.tool_use_id)}`;
  return content === undefined ? undefined : `${asText(id)} ${hashText(contentText(content))}`;
}

function describe(row: Row): Pick<Node, 'message' | 'follows'> {
  const { id, content } = asFields(row.message);
  if (row.type === 'assistant') return { message: asText(id) };
  if (asRows(content).some(({ type }) => type === 'tool_result')) return { follows: 'result' };
  return row.type === 'user' && !row.isMeta ? {} : { follows: 'attachment' };
}

/** After a compaction come copies of the rows that it kept, up to the model's first new message. */
function trackCopies(): (row: Row, node: Node) => void {
  const earlier = new Map<string, Node>();
  let copying = false;
  // The user may say the same again, so a known prompt is a copy only if its time or a later copy shows it.
  let doubtful: [Node, Node][] = [];
  return (row, node) => {
    if (row.subtype === 'compact_boundary') {
      copying = true;
      doubtful = [];
    }
    const key = identify(row);
    const timed = key && row.timestamp ? `${key} ${asText(row.timestamp)}` : undefined;
    if (copying && !row.isCompactSummary) {
      const alike = key === undefined ? undefined : earlier.get(key);
      const isPrompt = node.message === undefined && node.follows !== 'result';
      const certain = earlier.get(asText(row.copyOf)) ?? earlier.get(timed ?? '') ?? (isPrompt ? undefined : alike);
      node.original = certain?.original ?? certain;
      if (certain && !isPrompt) for (const [copy, original] of doubtful.splice(0)) copy.original = original;
      if (!certain && alike && !row.isMeta) doubtful.push([node, alike]);
      if (!certain && row.type === 'assistant' && asFields(row.message).model !== '<synthetic>') copying = false;
    }
    for (const name of [asText(row.uuid), key, timed]) if (name) earlier.set(name, node.original ?? node);
  };
}

function readTree(rows: Iterable<Row>): { nodes: Node[]; leaf?: Node } {
  const nodes: Node[] = [];
  const byId = new Map<unknown, Node>();
  const noteCopy = trackCopies();
  let leaf: Node | undefined;
  let isLinked = false;
  for (const row of rows) {
    const node: Node = { place: nodes.length, ...describe(row) };
    noteCopy(row, node);
    // A summary up to a message names the row before that as its parent, although the rows after it stay.
    const lastKept = byId.get(asFields(asFields(row.compactMetadata).preservedSegment).tailUuid);
    // A copied result may name its call's original as its parent, which would lead around the compaction.
    const named = node.original ? undefined : (lastKept ?? byId.get(row.parentUuid ?? row.logicalParentUuid));
    const startsOver = isLinked && row.parentUuid === null && row.type === 'user' && !node.follows;
    // Where a damaged line took the parent with it, the row before is the best guess.
    node.parent = startsOver && !row.isCompactSummary ? undefined : (named ?? leaf);
    isLinked ||= named !== undefined;
    nodes.push(node);
    if (row.uuid) byId.set(row.uuid, node);
    if (LINKED.includes(asText(row.type))) leaf = node;
    if (marksRewind(row)) leaf = row.leafUuid === null ? undefined : (byId.get(row.leafUuid) ?? leaf);
  }
  return { nodes, leaf };
}

/** The places, among `conversationRows`, of the rows to pass over. */
export function findUnwanted(rows: Iterable<Row>): Set<number> {
  const { nodes, leaf } = readTree(conversationRows(rows));
  const path = new Set<Node | undefined>();
  for (let node = leaf; node; node = node.parent) path.add(node);
  const messages = new Set([...path].map((node) => node?.message));
  const kept = new Set(path);
  // Parallel calls branch too: each result hangs from its own call, and only one of them leads on.
  const reached = new Set(path);
  for (const node of nodes) {
    const isSameMessage = !!node.message && messages.has(node.message);
    if (!reached.has(node.parent) || !(isSameMessage || node.follows)) continue;
    reached.add(node);
    // An attachment that branches straight off the path may be the start of a rewound turn.
    if (node.follows !== 'attachment' || (kept.has(node.parent) && !path.has(node.parent))) kept.add(node);
  }
  const keptCopies = new Set([...kept].map((node) => node?.original));
  // A rewind to a copy undoes the turns that the later copies stood for.
  for (const node of nodes)
    if (node.original && !kept.has(node) && !keptCopies.has(node.original)) kept.delete(node.original);
  return new Set(nodes.filter((node) => node.original || !kept.has(node)).map(({ place }) => place));
}
