/** A mistake in the command line: exit status 2. */
export class UsageError extends Error {}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (const [i, char] of [...a].entries()) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (char === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

export function nearest(word: string, known: readonly string[]): string | undefined {
  const typed = word.toLowerCase().slice(0, 60);
  const distance = (one: string): number => {
    const related = typed.length > 3 && (typed.startsWith(one) || one.startsWith(typed));
    return editDistance(typed, one.toLowerCase()) / (related ? 3 : 1);
  };
  return [...known].sort((a, b) => distance(a) - distance(b))[0];
}

export function unknown(what: string, word: string, known: readonly string[]): UsageError {
  return new UsageError(`unknown ${what} "${word}". Did you mean "${nearest(word, known)}"?`);
}
