/** Names what went as a sentence would. Counts of one thing from several parts of an output are added up. */
export function listDropped(dropped: readonly string[]): string {
  const counts = new Map<string, number>();
  // Beside anything weightier, a change of layout goes without saying.
  for (const phrase of dropped.filter((what) => what !== 'layout')) {
    const what = phrase.replace(/^\d+ /, '');
    counts.set(what, (counts.get(what) ?? 0) + Number.parseInt(phrase, 10));
  }
  const named = [...counts].map(([what, count]) => (count ? `${count} ${what}` : what));
  const last = named.pop() ?? 'only layout';
  return named.length > 0 ? `${named.join(', ')} and ${last}` : last;
}

/** The one line that says what went and where it is. */
export function cutMarker(dropped: readonly string[], savedAt: string | undefined, partial = false): string {
  const where = savedAt ? `${partial ? 'incomplete ' : ''}original: ${savedAt}` : 'original not saved';
  return `[tersel: cut ${listDropped(dropped)}; ${partial ? 'the client had already cut the output; ' : ''}${where}]`;
}

export function previewMarker(chars: number, paths: { shortened: string; original: string }): string {
  const size = `${Math.ceil(chars / 1024)} KB`;
  return `[tersel: cut the rest; read this shortened copy (${size}) first: ${paths.shortened} ; original: ${paths.original}]`;
}

export function hiddenErrorsMarker(savedAt: string | undefined): string {
  const where = savedAt ? `original: ${savedAt}` : 'original not saved';
  return `[tersel: the errors below are from the part that the client cut; ${where}]`;
}

export function repeatMarker(name: string, savedAt: string | undefined): string {
  return `[tersel: same output as the last run of ${name}; ask again for the text${savedAt ? `, or read ${savedAt}` : ''}]`;
}
