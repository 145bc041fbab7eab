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
const CHECKSUM = /\b(?:integrity|checksum)\b\W+([\w+/=-]{8,})/;
const INSTALL_SCRIPT = /"hasInstallScript": true|\brequiresBuild: true/;

/** A hunk may start below the name of its package, which is then known only by the hunk's place. */
const unnamedAt = (header: string): string => `(package at line ${/\+(\d+)/.exec(header)?.[1] ?? 1})`;

interface Side {
  versions: Set<string>;
  sources: Set<string>;
  checksums: Set<string>;
  hasInstallScript?: boolean;
  changed?: boolean;
}

const emptySide = (): Side => ({ versions: new Set(), sources: new Set(), checksums: new Set() });
const onlyIn = (one: Set<string>, other: Set<string>): string[] => [...one].filter((item) => !other.has(item));

/** A new source or install script goes first, and one more indirect dependency is the least likely to be the news. */
function describeChange(name: string, old: Side, next: Side, known: Set<string>): [rank: number, text: string] {
  const went = onlyIn(old.versions, next.versions).join('|');
  const came = onlyIn(next.versions, old.versions).join('|');
  const sources = onlyIn(next.sources, old.sources.size > 0 ? old.sources : known);
  const from = sources.length > 0 ? ` from ${sources.join('|')}` : '';
  const script = next.hasInstallScript && !old.hasInstallScript ? ' with an install script' : '';
  const risks = from + script;
  if (went && came) return [risks ? 0 : 1, `${name} ${went} -> ${came}${risks}`];
  if (came) return [risks ? 0 : 3, `+${name}@${came}${risks}`];
  if (went) return [1, `-${name}@${went}`];
  if (risks) return [0, `${name} now${risks}`];
  // A new checksum is news only where the hunk shows that the version stayed.
  const isRepacked =
    old.versions.size > 0 && old.checksums.size > 0 && onlyIn(next.checksums, old.checksums).length > 0;
  return isRepacked ? [0, `${name} has another checksum`] : [2, `${name} changed`];
}

/** What the old or the new file says of each package. The two are read apart, since a diff may interleave packages. */
function readSide(hunks: readonly string[], otherSign: string): Map<string, Side> {
  const packages = new Map<string, Side>();
  let current = unnamedAt('');
  for (const line of hunks.filter((one) => one[0] !== otherSign)) {
    const text = line.slice(1, 300);
    current = line[0] === '@' ? unnamedAt(line) : (NAME.exec(text)?.slice(1).find(Boolean) ?? current);
    const [name = current, version] = BOTH.exec(text)?.slice(1).filter(Boolean) ?? [current, VERSION.exec(text)?.[1]];
    const source = SOURCE.exec(text)?.[1];
    const checksum = CHECKSUM.exec(text)?.[1];
    const side = packages.get(name) ?? emptySide();
    packages.set(name, side);
    if (version) side.versions.add(version);
    if (source) side.sources.add(source);
    if (checksum) side.checksums.add(checksum);
    side.hasInstallScript ||= INSTALL_SCRIPT.test(text);
    // A bracket at the edge of a change may be the neighbour's.
    const isTelling = !name.startsWith('(') || Boolean(version ?? source) || side.hasInstallScript;
    side.changed ||= isTelling && /^[+-].*\w/.test(line.slice(0, 300));
  }
  return packages;
}

/** Says how many lines changed, and names each package that they are of, with its new version and source. */
export function summariseLockfile(hunks: readonly string[]): string {
  const old = readSide(hunks, '+');
  const next = readSide(hunks, '-');
  const known = new Set([...old.values()].flatMap(({ sources }) => [...sources]));
  const names = [...new Set([...old.keys(), ...next.keys()])].filter(
    (name) => old.get(name)?.changed || next.get(name)?.changed,
  );
  const changes = names.map((name) =>
    describeChange(name, old.get(name) ?? emptySide(), next.get(name) ?? emptySide(), known),
  );
  const entries = changes.sort(([a], [b]) => a - b).map(([, text]) => text);
  const more = entries.length > MAX_PACKAGES ? [`${entries.length - MAX_PACKAGES} more`] : [];
  const counts = ['+', '-'].map((sign) => sign + hunks.filter((line) => line[0] === sign).length);
  return `[generated file: ${[`${counts.join(' ')} lines`, ...entries.slice(0, MAX_PACKAGES), ...more].join(', ')}]`;
}
