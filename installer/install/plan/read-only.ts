import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import type { Artifact } from '../../../clients/types.ts';
import { statOf } from '../../../hooks/platform/files.ts';
import { realLocation } from '../../../hooks/platform/repository.ts';
import { lineOf } from '../edits/toml.ts';
import { missingFolders } from '../record/folders.ts';
import type { Entry } from '../record/record.ts';

/** The mode counts for root too, whom the system would let write. */
function forbidsWriting(path: string): boolean {
  const mode = statOf(path)?.mode;
  if (mode === undefined) return false;
  try {
    accessSync(path, constants.W_OK);
    return (mode & 0o200) === 0;
  } catch {
    return true;
  }
}

/** A file is replaced through a draft beside it, so its folder must be writable as well. */
export function isReadOnly(path: string): boolean {
  const real = realLocation(path);
  const [firstMissing = real] = missingFolders(dirname(real));
  return forbidsWriting(real) || forbidsWriting(dirname(firstMissing));
}

function describe(part: Artifact | Entry): string {
  if (part.kind === 'toml') return `${lineOf(part)} in [${part.table.join('.')}]`;
  if (!('keys' in part)) return part.kind === 'block' ? "tersel's block of rules" : 'the file';
  return `${part.keys.join('.')} ${part.kind === 'item' ? '+=' : '='} ${JSON.stringify(part.value)}`;
}

/** Says enough for a user whose settings are generated, as under Nix, to make the change at their source. */
export function leftOutNote(path: string, wanted: Artifact[], had: Entry[]): string {
  const what = wanted.length > 0 ? 'left out' : 'not removed';
  const parts = (wanted.length > 0 ? wanted : had).map(describe).join('; ');
  return `${path} is read-only, so this was ${what}: ${parts}. Make the change yourself, or make it writable and run again.`;
}
