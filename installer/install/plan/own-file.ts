import type { OwnFile } from '../../../clients/types.ts';
import { decodeText } from '../../../hooks/platform/encoding.ts';
import { namesHook } from '../edits/marks.ts';
import { type FileEntry, hashBytes } from '../record/record.ts';
import type { PathPlan, PathState } from './types.ts';

/** Git may check a committed rule file out with other line endings, which does not count as an edit. */
export function contentHash(bytes: Buffer): string {
  return hashBytes(decodeText(bytes).text.replaceAll('\r\n', '\n'));
}

export function planOwnFile(state: PathState, wanted: OwnFile | undefined, had: FileEntry | undefined): PathPlan {
  const { path, current, original, force } = state;
  const hash = current && contentHash(current);
  const replaceable = !hash || force || had?.hashes.includes(hash) || (wanted ?? had)?.program;
  const edited = had && hash && !had.program && (had.unsure || !had.hashes.includes(hash));
  // After a killed run the file may still be the original, which has its backup.
  const displaced = edited && !original?.equals(current) ? current : undefined;
  if (!wanted) {
    // An edited file that starts the hook cannot stay, since the program goes.
    if (replaceable || (current && namesHook(current.toString()))) return { after: original, entries: [], displaced };
    return { after: current, entries: [], notes: [`${path} was kept, because you changed it.`] };
  }
  const content = Buffer.from(wanted.content);
  const entries: FileEntry[] = [{ kind: 'file', path, hashes: [contentHash(content)], program: wanted.program }];
  if (hash === contentHash(content)) return { after: current, entries };
  if (replaceable) return { after: content, entries, displaced };
  if (had)
    return {
      after: current,
      entries: [had],
      notes: [`${path} was kept, because you changed it. --force replaces it.`],
    };
  if (wanted.ifTaken) return { after: current, entries: [], notes: [`${path} was left alone: ${wanted.ifTaken}`] };
  throw new Error(
    `${path} exists and tersel did not write it. Move it away, or use --force to replace it until uninstall.`,
  );
}
