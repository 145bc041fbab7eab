import { matchLine, type Reducer } from '../reducer.ts';
import { sizeOf } from '../shape.ts';
import { isErrorLine } from '../signals.ts';
import { joinNames } from './paths.ts';

const BRANCH = /^(\[INFO\] )?([│|\s]*)(?:[├└]─+[┬─]?|[|`+\\]-{1,3}) (\S.*)$/;
const TROUBLE = /UNMET (?!OPTIONAL)|\b(?:invalid|missing|extraneous)\b|[✘✗]|\[X\]/;

interface Node {
  column: number;
  name: string;
  children: Node[];
}

function nest(nodes: Node[]): Node[] {
  const top: Node = { column: -1, name: '', children: [] };
  const open = [top];
  for (const node of nodes) {
    while (node.column <= (open.at(-1)?.column ?? -1)) open.pop();
    open.at(-1)?.children.push(node);
    open.push(node);
  }
  return top.children;
}

function descendants({ children }: Node): Node[] {
  return children.flatMap((child) => [child, ...descendants(child)]);
}

/** Braces say that the names are siblings. A name that could be taken for two is left a line of its own. */
function joinLeaves(names: readonly string[]): string[] {
  if (names.length < 2 || names.some((name) => /[,{}]/.test(name))) return [...names];
  return [`{${joinNames(names)}}`];
}

/** What is wrong below a node, for when its descendants are only counted. */
function troubleIn(hidden: readonly Node[]): Node[] {
  return hidden.filter(({ name }) => TROUBLE.test(name) || isErrorLine(name)).map((one) => ({ ...one, children: [] }));
}

/** Indentation in place of the drawing, with neighbouring leaves on one line. */
function draw(nodes: Node[], depth: number, maxDepth: number): string[] {
  const out: string[] = [];
  let leaves: string[] = [];
  const flush = (): void => {
    for (const row of joinLeaves(leaves)) out.push(row);
    leaves = [];
  };
  for (const node of nodes) {
    const hidden = depth < maxDepth ? [] : descendants(node);
    const inner = depth < maxDepth ? node.children : troubleIn(hidden);
    const name = hidden.length > 0 ? `${node.name}(+${hidden.length})` : node.name;
    if (inner.length === 0) {
      leaves.push(name);
      continue;
    }
    flush();
    out.push(name);
    for (const row of draw(inner, depth + 1, maxDepth)) out.push(row);
  }
  flush();
  return out.map((row) => `  ${row}`);
}

function readNode(line: string): Node | undefined {
  const [whole, , lead = '', name = ''] = matchLine(BRANCH, line) ?? [];
  return whole === undefined ? undefined : { column: lead.length, name, children: [] };
}

export function isBranchLine(line: string): boolean {
  return readNode(line) !== undefined;
}

/** Redraws a tree of folders or dependencies. Above the budget, the deepest levels are given as counts. */
export const redrawTree: Reducer = (lines, { budget }) => {
  const nodes = lines.flatMap((line) => readNode(line) ?? []);
  const levels = new Set(nodes.map(({ column }) => column)).size;
  const roots = nest(nodes);
  const whole = draw(roots, 1, levels + 1);
  let rows = whole;
  for (let depth = Math.min(levels - 1, 8); depth >= 1 && sizeOf(rows) > budget; depth--) rows = draw(roots, 1, depth);
  return { lines: rows, dropped: rows === whole ? 'layout' : 'deep levels (counted in brackets)' };
};
