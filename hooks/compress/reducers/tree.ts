import { sizeOf } from '../shape.ts';
import { isErrorLine } from '../signals.ts';
import { joinNames } from './paths.ts';
import { matchLine, type Reducer, rewriteRuns } from './reducer.ts';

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

/** Indentation in place of the drawing, with neighbouring leaves on one line. */
function draw(nodes: Node[], depth: number, maxDepth: number): string[] {
  const indent = ' '.repeat(depth);
  const out: string[] = [];
  let leaves: string[] = [];
  const flush = (): void => {
    if (leaves.length > 0) out.push(indent + joinNames(leaves));
    leaves = [];
  };
  for (const node of nodes) {
    const hidden = depth < maxDepth ? [] : descendants(node);
    const inner =
      depth < maxDepth
        ? node.children
        : hidden.filter(({ name }) => TROUBLE.test(name) || isErrorLine(name)).map((one) => ({ ...one, children: [] }));
    const name = hidden.length > 0 ? `${node.name}(+${hidden.length})` : node.name;
    if (inner.length === 0) {
      leaves.push(name);
      continue;
    }
    flush();
    const rows = draw(inner, depth + 1, maxDepth);
    if (inner.every(({ children }) => children.length === 0) && rows.length === 1)
      out.push(`${indent}${name}: ${rows[0]?.trimStart()}`);
    else for (const row of [`${indent}${name}:`, ...rows]) out.push(row);
  }
  flush();
  return out;
}

function readNode(line: string): Node | undefined {
  const [whole, , lead = '', name = ''] = matchLine(BRANCH, line) ?? [];
  return whole === undefined ? undefined : { column: lead.length, name, children: [] };
}

/** Redraws a tree of folders or dependencies. Above the budget, the deepest levels are given as counts. */
export const redrawTree: Reducer = (lines, { budget, search }) => {
  let summarised = false;
  const redrawn = search
    ? undefined
    : rewriteRuns(lines, 5, readNode, (nodes) => {
        const levels = new Set(nodes.map(({ column }) => column)).size;
        const roots = nest(nodes);
        let rows = draw(roots, 1, levels + 1);
        for (let depth = Math.min(levels - 1, 8); depth >= 1 && sizeOf(rows) > budget; depth--) {
          rows = draw(roots, 1, depth);
          summarised = true;
        }
        return rows;
      });
  return redrawn && { lines: redrawn, dropped: summarised ? 'deep levels (counted in brackets)' : undefined };
};
