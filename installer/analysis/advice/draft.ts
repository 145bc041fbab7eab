import { labelOf } from '../../../hooks/compress/command/label.ts';
import { parseCommand } from '../../../hooks/compress/command/parse.ts';
import { applyFilter } from '../../../hooks/compress/filters/apply.ts';
import { type Filter, type FoldRule, parseFilter } from '../../../hooks/compress/filters/schema.ts';
import { verifyFilter } from '../../../hooks/compress/filters/verify.ts';
import { isErrorLine } from '../../../hooks/compress/signals.ts';
import { UsageError } from '../../cli/errors.ts';
import { withoutColour } from '../simulation/facts.ts';

const MIN_ALIKE = 5;
const MAX_RULES = 8;
const MAX_LINE = 300;
/** The example has this many lines for each rule. */
const EXAMPLE_ALIKE = 4;
/** It has this many of the lines that no rule matches. */
const EXAMPLE_OTHER = 20;
const TROUBLE = /error|fail|fatal|panic|warn|denied|refused|exception/i;

const literal = (word: string): string => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const wordsOf = (line: string): string[] => line.trim().split(/\s+/);

/** Lines are alike when they have as many words, and the same first word without a digit. */
function alikeLines(lines: readonly string[]): string[][][] {
  const groups = new Map<string, string[][]>();
  for (const line of lines) {
    if (line.length > MAX_LINE || isErrorLine(line) || TROUBLE.test(line)) continue;
    const words = wordsOf(line);
    const first = words.find((word) => /\p{L}{2}/u.test(word) && !/\d/.test(word));
    const key = `${words.length} ${first}`;
    if (first && !groups.get(key)?.push(words)) groups.set(key, [words]);
  }
  const common = [...groups.values()].filter((group) => group.length >= MIN_ALIKE);
  return common.sort((a, b) => b.length - a.length).slice(0, MAX_RULES);
}

/** A fold, never a drop, so that the draft leaves a trace of what it takes. Lines that name trouble never match. */
function ruleFor(group: string[][]): FoldRule {
  const fixed = (group[0] ?? []).map((word, at) => (group.every((words) => words[at] === word) ? word : undefined));
  const shape = fixed.map((word) => (word === undefined ? '\\S+' : literal(word))).join('\\s+');
  const shown = fixed.map((word) => word?.replace(/[${}]/g, '') ?? '…').join(' ');
  return { fold: `^\\s*${shape}\\s*$`, as: `${shown} ({count} lines)` };
}

function exampleLines(lines: readonly string[], rules: readonly FoldRule[]): string[] {
  const patterns = rules.map(({ fold }) => new RegExp(fold));
  const counts = new Map<number, number>();
  return lines.filter((line) => {
    if (line.length > MAX_LINE) return false;
    const kind = patterns.findIndex((pattern) => pattern.test(line));
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return (counts.get(kind) ?? 0) <= (kind < 0 ? EXAMPLE_OTHER : EXAMPLE_ALIKE);
  });
}

/** A filter that folds the commonest kinds of line in `output`. It is valid, and passes its own example. */
export function draftFilter(source: string, output: string, typed: string): Filter {
  const command = labelOf(parseCommand(typed));
  const lines = withoutColour(output)
    .trimEnd()
    .split(/\r\n?|\n/);
  const rules = alikeLines(lines).map(ruleFor);
  if (rules.length === 0)
    throw new Error(`${source} has no ${MIN_ALIKE} lines alike, so there is nothing to fold. Try a longer output.`);
  const input = exampleLines(lines, rules);
  const example = {
    name: 'a saved output',
    source: 'captured',
    tool: command,
    command,
    exitCode: 0,
    input,
    output: [],
  };
  const filter = parseFilter({
    version: 1,
    id: `my-${command.toLowerCase().replace(/[^a-z\d]+/g, '-')}`,
    description: `Folds the commonest lines of ${command}.`,
    commands: [command],
    keep: [TROUBLE.source.split('|').flatMap(inEveryCase).join('|')],
    rules,
    examples: [example],
  });
  for (const one of filter.examples) one.output = [...applyFilter(filter, input)];
  if (command === 'shell' || verifyFilter(filter).length > 0)
    throw new UsageError(`--command "${typed}" names no program. Give it as you run it, such as "make test".`);
  return filter;
}

/** A filter's patterns take no flags. */
function inEveryCase(word: string): string[] {
  return [`[${word.charAt(0).toUpperCase()}${word.charAt(0)}]${word.slice(1)}`, word.toUpperCase()];
}
