import type { FoldRule } from './schema.ts';

/** Like lines, gathered at the place of the first. */
export interface Fold {
  rule: FoldRule;
  first: RegExpExecArray;
  count: number;
  items: Set<string>;
}

/** One pass, so that a `$1` or a `{count}` in the captured text stays as it is. */
export function fillTemplate(template: string, found: RegExpExecArray, names: Record<string, string> = {}): string {
  return template.replace(/\$\d|\{(?:count|items)\}/g, (name) =>
    name.startsWith('$') ? (found[Number(name[1])] ?? '') : (names[name] ?? name),
  );
}

export function addToFold(fold: Fold, found: RegExpExecArray): void {
  fold.count++;
  fold.items.add(fillTemplate(fold.rule.item ?? '$1', found));
}

export function renderFold({ rule, first, count, items }: Fold): string {
  if (count === 1) return first.input;
  const named = [...items].slice(0, rule.limit);
  if (named.length < items.size) named.push(`+${items.size - named.length} more`);
  return fillTemplate(rule.as, first, { '{count}': String(count), '{items}': named.join(', ') });
}
