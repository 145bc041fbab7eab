/** The one line that says what went and where it is. */
export function cutMarker(dropped: readonly string[], savedAt: string | undefined): string {
  return `[tersel: cut ${dropped.join(', ')}; ${savedAt ? `original: ${savedAt}` : 'original not saved'}]`;
}

export function repeatMarker(label: string, savedAt: string | undefined): string {
  return `[tersel: same output as the earlier ${label} call; ask again for the text${savedAt ? `, or read ${savedAt}` : ''}]`;
}
