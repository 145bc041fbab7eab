import { isErrorLine } from '../signals.ts';
import { findSpans, MAX_LINE_LENGTH, match } from './match.ts';
import type { Filter, FoldRule, LineRule, Span } from './schema.ts';

/** Like lines, gathered at the place of the first. */
interface Fold {
  rule: FoldRule;
  first: RegExpExecArray;
  count: number;
  items: Set<string>;
}

/** One pass, so that a `$1` or a `{count}` in the captured text stays as it is. */
function fillTemplate(template: string, found: RegExpExecArray, names: Record<string, string> = {}): string {
  return template.replace(/\$\d|\{(?:count|items)\}/g, (name) =>
    name.startsWith('$') ? (found[Number(name[1])] ?? '') : (names[name] ?? name),
  );
}

function addToFold(fold: Fold, found: RegExpExecArray): void {
  fold.count++;
  fold.items.add(fillTemplate(fold.rule.item ?? '$1', found));
}

function renderFold({ rule, first, count, items }: Fold): string {
  if (count === 1) return first.input;
  const named = [...items].slice(0, rule.limit);
  if (named.length < items.size) named.push(`+${items.size - named.length} more`);
  return fillTemplate(rule.as, first, { '{count}': String(count), '{items}': named.join(', ') });
}

/** Boilerplate is short. A longer block means that its last line matched too late. */
const MAX_BLOCK_LINES = 50;

interface Step {
  rule: LineRule;
  source: string;
  /** For a rule with `within`: the start of the span that each line is in. */
  spanOf: Map<number, number> | undefined;
  /** The folds that can still take lines. */
  folds: Map<string, Fold>;
}

function indexSpans(spans: [number, number][]): Map<number, number> {
  const spanOf = new Map<number, number>();
  for (const [start, end] of spans) for (let at = start; at <= end; at++) spanOf.set(at, start);
  return spanOf;
}

/** A block with an error in it is that error's context, so all of it stays. */
function findBlocks(span: Span, lines: readonly string[]): [number, number][] {
  return findSpans(span, lines).filter(
    ([start, end]) => end - start < MAX_BLOCK_LINES && !lines.slice(start, end + 1).some(isErrorLine),
  );
}

function patternOf(rule: LineRule): string {
  if ('drop' in rule) return rule.drop;
  return 'replace' in rule ? rule.replace : rule.fold;
}

function prepareStep(rule: LineRule, lines: readonly string[]): Step {
  const source = patternOf(rule);
  return { rule, source, spanOf: rule.within && indexSpans(findSpans(rule.within, lines)), folds: new Map() };
}

function findStep(steps: Step[], lines: readonly string[], at: number): [Step, RegExpExecArray] | undefined {
  for (let index = 0; index < steps.length; index++) {
    const step = steps[index] as Step;
    if (step.spanOf && !step.spanOf.has(at)) continue;
    const found = match(step.source, lines[at]);
    if (found && (step.rule.before === undefined || match(step.rule.before, lines[at + 1]))) return [step, found];
  }
  return undefined;
}

/** What takes the line's place, if anything does. */
function runStep({ rule, spanOf, folds }: Step, found: RegExpExecArray, at: number): string | Fold | undefined {
  if ('drop' in rule) return undefined;
  if ('replace' in rule) {
    const { input, index } = found;
    return input.slice(0, index) + fillTemplate(rule.with, found) + input.slice(index + found[0].length);
  }
  const key = `${spanOf?.get(at)} ${fillTemplate(rule.as, found)}`;
  const open = folds.get(key);
  const fold = open ?? { rule, first: found, count: 0, items: new Set<string>() };
  addToFold(fold, found);
  folds.set(key, fold);
  return open ? undefined : fold;
}

function matchesAny(sources: readonly string[], line: string): boolean {
  return sources.some((source) => match(source, line));
}

/** Error lines come through as they are and in their order, whatever the filter says. */
export function applyFilter({ rules, keep = [] }: Filter, lines: readonly string[]): string[] {
  const blocks = indexSpans(rules.flatMap((rule) => ('dropBlock' in rule ? findBlocks(rule.dropBlock, lines) : [])));
  const steps = rules.flatMap((rule) => ('dropBlock' in rule ? [] : [prepareStep(rule, lines)]));
  const result: (string | Fold)[] = [];
  let folding = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const kept = line.length > MAX_LINE_LENGTH || (keep.length > 0 && matchesAny(keep, line));
    const hit = kept || blocks.has(at) ? undefined : findStep(steps, lines, at);
    // Asking is slow, and the answer matters only to a line that a rule would take, or while a fold is open.
    if ((hit || folding) && isErrorLine(line)) {
      // What happened after an error must not be listed before it.
      for (const { folds } of steps) folds.clear();
      folding = false;
      result.push(line);
    } else if (kept || !blocks.has(at)) {
      const entry = hit ? runStep(...hit, at) : line;
      folding ||= typeof entry === 'object';
      if (entry !== undefined) result.push(entry);
    }
  }
  return result.map((entry) => (typeof entry === 'string' ? entry : renderFold(entry)));
}
