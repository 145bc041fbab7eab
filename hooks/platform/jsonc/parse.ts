/** JSON with comments and trailing commas, parsed with offsets so that an edit can leave the rest alone. */
export interface Node {
  start: number;
  end: number;
  value: unknown;
  /** An object's properties or an array's items. */
  members?: Member[];
}

export interface Member {
  key?: string;
  /** Where the key starts, or the item itself. */
  start: number;
  node: Node;
  /** The offset of the comma after it. */
  comma?: number;
}

const MAX_DEPTH = 200;
const GAP = /\s+|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//y;
const SCALAR = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[\w.+-]+/y;

function skipGap(text: string, from: number): number {
  let at = from;
  for (GAP.lastIndex = at; GAP.test(text); ) at = GAP.lastIndex;
  return at;
}

function fail(text: string, at: number, expected: string): never {
  const lines = text.slice(0, at).split('\n');
  const found = at < text.length ? JSON.stringify(text[at]) : 'the end of the file';
  throw new SyntaxError(
    `line ${lines.length}, column ${(lines.at(-1) ?? '').length + 1}: expected ${expected}, found ${found}`,
  );
}

function readScalar(text: string, start: number): Node {
  SCALAR.lastIndex = start;
  const source = SCALAR.exec(text)?.[0] ?? '';
  try {
    return { start, end: start + source.length, value: JSON.parse(source) };
  } catch {
    return fail(text, start, text[start] === '"' ? 'a closed string with valid escapes' : 'a value');
  }
}

function readMember(text: string, start: number, keyed: boolean, depth: number): Member {
  if (!keyed) return { start, node: readNode(text, start, depth) };
  if (text[start] !== '"') fail(text, start, 'a key in double quotes');
  const key = readScalar(text, start);
  const colon = skipGap(text, key.end);
  if (text[colon] !== ':') fail(text, colon, '":"');
  return { key: key.value as string, start, node: readNode(text, skipGap(text, colon + 1), depth) };
}

function readNode(text: string, start: number, depth: number): Node {
  const keyed = text[start] === '{';
  if (!keyed && text[start] !== '[') return readScalar(text, start);
  if (depth > MAX_DEPTH) fail(text, start, `at most ${MAX_DEPTH} levels of nesting`);
  const closer = keyed ? '}' : ']';
  const members: Member[] = [];
  let at = skipGap(text, start + 1);
  while (text[at] !== closer) {
    const member = readMember(text, at, keyed, depth + 1);
    members.push(member);
    at = skipGap(text, member.node.end);
    if (text[at] === ',') {
      member.comma = at;
      at = skipGap(text, at + 1);
    } else if (text[at] !== closer) fail(text, at, `"," or "${closer}"`);
  }
  const value = keyed
    ? Object.fromEntries(members.map(({ key, node }) => [key, node.value]))
    : members.map(({ node }) => node.value);
  return { start, end: at + 1, value, members };
}

/** The top-level object (with `arrays`, or array), or `undefined` for a text of nothing but space and comments. */
export function parseJsonc(text: string, { arrays = false } = {}): Node | undefined {
  const start = skipGap(text, 0);
  if (start === text.length) return undefined;
  if (text[start] !== '{' && !(arrays && text[start] === '[')) fail(text, start, '"{"');
  const root = readNode(text, start, 0);
  const end = skipGap(text, root.end);
  return end === text.length ? root : fail(text, end, 'the end of the file');
}

/** Runs `work` on a file's text, and gives a syntax error the file's name and the fix. */
export function inFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Error(`${path} cannot be used (${error.message}). It was left alone: fix it and run again.`);
  }
}

export function parseObject(path: string, text: string): Record<string, unknown> {
  return (inFile(path, () => parseJsonc(text))?.value ?? {}) as Record<string, unknown>;
}
