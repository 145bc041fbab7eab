const START = '<!-- tersel:start -->';
const END = '<!-- tersel:end -->';

/** Only a marker on a line of its own counts, so prose may mention one. */
function offsets(text: string, marker: string): number[] {
  return [...text.matchAll(new RegExp(`^${marker}(?=[ \\t]*$)`, 'gm'))].map((match) => match.index);
}

function findBlock(text: string): { start: number; end: number } | undefined {
  const [starts, ends] = [offsets(text, START), offsets(text, END)];
  const [start = -1, end = -1] = [starts[0], ends[0]];
  if (start < 0 && end < 0) return undefined;
  if (starts.length === 1 && ends.length === 1 && start < end) return { start, end: end + END.length };
  const line = text.slice(0, Math.max(starts.at(-1) ?? 0, ends.at(-1) ?? 0)).split('\n').length;
  throw new SyntaxError(`line ${line}: the markers ${START} and ${END} must stand once each, in that order`);
}

/** Adds or refreshes the block. A file that ends without a line break still does, which makes removal exact. */
export function setBlock(text: string, content: string): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const block = [START, ...content.trimEnd().split('\n'), END].join(eol);
  const found = findBlock(text);
  if (found) return text.slice(0, found.start) + block + text.slice(found.end);
  if (text === '') return block + eol;
  return text.endsWith('\n') ? text + eol + block + eol : text + eol + eol + block;
}

export function removeBlock(text: string): string {
  const found = findBlock(text);
  if (!found) return text;
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)];
  if (after === '') return before.replace(/(?:\r?\n){1,2}$/, '');
  return before.replace(/(?<=\n)\r?\n$/, '') + after.replace(/^[ \t]*\r?\n/, '');
}
