const GENERATED =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved|[\w.-]+\.lock(?:file)?|\.terraform\.lock\.hcl)$|\.min\.(?:js|css)$|\.(?:js|css)\.map$/;

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

const NAME = /^\s*(?:"(?:.*node_modules\/)([^"]+)": \{|"?name"?(?: =|:) "([^"]+)"|"?(@?[\w./-]+)@[^\s]*(?:, .*)?:$)/;
const VERSION = /^\s*"?version"?(?: =|:)? "?(\d[^\s",]*)/;
/** Formats that put the name and the version on one line. */
const BOTH = /^(?:(\S+) v(\d[^\s/]*) h1:| {4}([\w.-]+) \((\d[^)]*)\)$| {2}'?\/?(@?[\w./-]+)@(\d[^\s:'(]*).*:$)/;
/** Where a package comes from: a repository or a folder in full, and of a registry its host. */
const SOURCE =
  /\b(?:resol\w+|source|remote|tarball|registry|url(?= =|.*\.git"))\b.*?(git[+@][^\s"#]+|https?:\/\/(?:(?:\w+\.)?git\w+\.com\/[^/]+\/[^\s/"#]+|[^\s/"]+)|(?:file|link):[^\s"]+)/;
const MAX_PACKAGES = 40;

/** What the added or the removed lines say of one package. */
interface Side {
  versions: Set<string>;
  sources: Set<string>;
}

const onlyIn = (one: Set<string>, other: Set<string>): string[] => [...one].filter((item) => !other.has(item));

/** A change of source goes first, and one more indirect dependency is the least likely to be the news. */
function describeChange(name: string, [old, next]: [Side, Side], known: Set<string>): [rank: number, text: string] {
  const went = onlyIn(old.versions, next.versions).join('|');
  const came = onlyIn(next.versions, old.versions).join('|');
  const sources = onlyIn(next.sources, old.sources.size > 0 ? old.sources : known);
  const from = sources.length > 0 ? ` from ${sources.join('|')}` : '';
  if (went && came) return [from ? 0 : 1, `${name} ${went} -> ${came}${from}`];
  if (came) return [from ? 0 : 3, `+${name}@${came}${from}`];
  if (went) return [1, `-${name}@${went}`];
  return from ? [0, `${name} now${from}`] : [2, `${name} changed`];
}

/** Says how many lines changed, and names each package that they are of, with its new version and source. */
export function summariseLockfile(hunks: readonly string[]): string {
  const packages = new Map<string, [old: Side, next: Side]>();
  const known = new Set<string>();
  const counts = { '+': 0, '-': 0 };
  const emptySide = (): Side => ({ versions: new Set(), sources: new Set() });
  let current: string | undefined;
  for (const line of hunks) {
    const sign = line[0];
    const text = line.slice(1, 300);
    current = sign === '@' ? undefined : (NAME.exec(text)?.slice(1).find(Boolean) ?? current);
    const [name, version] = BOTH.exec(text)?.slice(1).filter(Boolean) ?? [current, VERSION.exec(text)?.[1]];
    const source = SOURCE.exec(text)?.[1];
    if (source && sign !== '+') known.add(source);
    if (sign !== '+' && sign !== '-') continue;
    counts[sign]++;
    // Brackets and blank lines at the edge of a change may be those of the neighbour.
    if (!source && (!name || !/\w.*[ :=]/.test(text))) continue;
    const sides = packages.get(name ?? 'a package') ?? [emptySide(), emptySide()];
    packages.set(name ?? 'a package', sides);
    const side = sides[sign === '+' ? 1 : 0];
    if (version) side.versions.add(version);
    if (source) side.sources.add(source);
  }
  const changes = [...packages].map(([name, sides]) => describeChange(name, sides, known));
  const entries = changes.sort(([a], [b]) => a - b).map(([, text]) => text);
  const more = entries.length > MAX_PACKAGES ? [`${entries.length - MAX_PACKAGES} more`] : [];
  return `[generated file: ${[`+${counts['+']} -${counts['-']} lines`, ...entries.slice(0, MAX_PACKAGES), ...more].join(', ')}]`;
}
