export type FrontMatter = Record<string, string | boolean>;

/** Puts YAML front matter before a Markdown text. Editors that parse it by hand want bare words unquoted. */
export function withFrontMatter(fields: FrontMatter, body: string): string {
  const lines = Object.entries(fields).map(([key, value]) => {
    const bare = typeof value === 'boolean' || /^[A-Za-z][\w ,.-]*$/.test(value);
    return `${key}: ${bare ? value : JSON.stringify(value)}\n`;
  });
  return lines.length === 0 ? body : `---\n${lines.join('')}---\n\n${body}`;
}
