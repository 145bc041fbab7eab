import { lineEnding, splice } from '../../../hooks/platform/jsonc/edit.ts';
import { appendParagraph, cutParagraph } from '../../../hooks/platform/paragraph.ts';

const START = '<!-- tersel:start -->';
const END = '<!-- tersel:end -->';

/** Only a marker on a line of its own counts, so prose may mention one. */
function offsets(text: string, marker: string): number[] {
  return [...text.matchAll(new RegExp(`^${marker}(?=[ \\t]*$)`, 'gm'))].map((match) => match.index);
}

function findBlock(text: string): { start: number; end: number } | undefined {
  const starts = offsets(text, START);
  const ends = offsets(text, END);
  const [start = -1, end = -1] = [starts[0], ends[0]];
  if (start < 0 && end < 0) return undefined;
  if (starts.length === 1 && ends.length === 1 && start < end) return { start, end: end + END.length };
  const line = text.slice(0, Math.max(starts.at(-1) ?? 0, ends.at(-1) ?? 0)).split('\n').length;
  throw new SyntaxError(`line ${line}: the markers ${START} and ${END} must stand once each, in that order`);
}

export function readBlock(text: string): string | undefined {
  const found = findBlock(text);
  const inner = found && text.slice(found.start + START.length, found.end - END.length);
  return inner?.trim().replaceAll('\r\n', '\n');
}

/** Adds or refreshes the block. */
export function setBlock(text: string, content: string): string {
  const found = findBlock(text);
  // In a file of mixed line endings a block keeps its own, or it would count as stale at every run.
  const block = [START, ...content.trimEnd().split('\n'), END].join(lineEnding(text.slice(found?.start, found?.end)));
  return found ? splice(text, found.start, found.end, block) : appendParagraph(text, block);
}

/** Puts lines just before the block, where they outlast it. */
export function addBeforeBlock(text: string, lines: string[]): string {
  const found = findBlock(text);
  if (!found || lines.length === 0) return text;
  const eol = lineEnding(text.slice(found.start, found.end));
  return text.slice(0, found.start) + [...lines, '', ''].join(eol) + text.slice(found.start);
}

export function removeBlock(text: string): string {
  const found = findBlock(text);
  return found ? cutParagraph(text, found.start, found.end) : text;
}
