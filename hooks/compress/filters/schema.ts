import { isObject } from '../../values.ts';
import { type Check, isLine, line, list, must, optional, pattern, record, refuse, text } from './fields.ts';

/** The patterns of the first and the last line of a run of lines. */
export type Span = [first: string, last: string];

interface Scope {
  /** The rule holds only inside such a span. */
  within?: Span;
  /** The rule holds only if the next line matches. */
  before?: string;
}

export interface FoldRule extends Scope {
  fold: string;
  /** The one line, with `$1`, `{count}` and `{items}`. Lines whose `$1`s differ here fold apart. */
  as: string;
  /** What each line adds to `{items}`; `$1` unless given. */
  item?: string;
  /** How many items are named; all unless given. */
  limit?: number;
}

export type LineRule = (Scope & { drop: string }) | (Scope & { replace: string; with: string }) | FoldRule;
export type Rule = LineRule | { dropBlock: Span };

export interface Example {
  name: string;
  source: 'captured' | 'documentation';
  /** The tool and its version, which a captured example must give. */
  tool?: string;
  command: string;
  exitCode: number;
  input: string[];
  output: string[];
}

/** Plain data, exactly as in the JSON file, so that a checked filter can be embedded without being parsed again. */
export interface Filter {
  version: 1;
  id: string;
  description: string;
  commands: string[];
  /** Commands that ask for the very lines that the rules remove. */
  except?: string[];
  shapes?: string[];
  keep?: string[];
  rules: Rule[];
  examples: Example[];
}

const span: Check = (value, path) => {
  must('two patterns, for the first and the last line', () => Array.isArray(value) && value.length === 2)(value, path);
  list(pattern)(value, path);
};
const limit = must('a whole number above 0', (value) => Number.isInteger(value) && Number(value) > 0);
const scope = { within: optional(span), before: optional(pattern) };
const RULES: Record<string, Check> = {
  drop: record({ drop: pattern, ...scope }),
  dropBlock: record({ dropBlock: span }),
  replace: record({ replace: pattern, with: line, ...scope }),
  fold: record({ fold: pattern, as: text, item: optional(text), limit: optional(limit), ...scope }),
};

function checkCaptures(source: string, template: string, path: string): void {
  // The empty alternative always matches, and a match has one slot for each group.
  const groups = (new RegExp(`|${source}`).exec('')?.length ?? 1) - 1;
  const absent = template.match(/\$\d/g)?.find((name) => Number(name[1]) > groups);
  if (absent) refuse(path, `the pattern has no group for ${absent}`, 'add the group or use another number');
}

const rule: Check = (value, path) => {
  const check = isObject(value) ? Object.entries(RULES).find(([kind]) => kind in value)?.[1] : undefined;
  must(`an object with one of ${Object.keys(RULES).join(', ')}`, () => check !== undefined)(value, path);
  check?.(value, path);
  const checked = value as Rule;
  if ('replace' in checked) checkCaptures(checked.replace, checked.with, `${path}.with`);
  if (!('fold' in checked)) return;
  checkCaptures(checked.fold, checked.as, `${path}.as`);
  if (checked.as.includes('{items}')) checkCaptures(checked.fold, checked.item ?? '$1', `${path}.item`);
};

const example: Check = (value, path) =>
  record({
    name: text,
    source: must('"captured" or "documentation"', (source) => source === 'captured' || source === 'documentation'),
    tool: isObject(value) && value.source === 'captured' ? must("the tool's name and version", isLine) : optional(text),
    command: text,
    exitCode: must('a whole number', Number.isInteger),
    input: list(line, 1),
    output: list(line),
  })(value, path);

const filter = record({
  version: must('1', (value) => value === 1),
  id: must('lower-case letters, digits and hyphens', (value) => isLine(value) && /^[a-z\d][a-z\d-]*$/.test(value)),
  description: text,
  commands: list(text),
  except: optional(list(text)),
  shapes: optional(list(pattern)),
  keep: optional(list(pattern)),
  rules: list(rule, 1),
  examples: list(example, 1),
});

export function parseFilter(value: unknown): Filter {
  filter(value, '');
  const checked = value as Filter;
  if (checked.commands.length === 0 && !checked.shapes?.length) {
    refuse('commands', 'nothing selects this filter', 'add a command or a shape');
  }
  return checked;
}
