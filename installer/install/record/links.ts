import type { Machine } from '../../../hooks/platform/machine.ts';
import { leavesRepository, realLocation } from '../../../hooks/platform/repository.ts';
import type { Installation } from './record.ts';

/** A path may have become a link since it was recorded, so the record alone gives no right to change it. */

/** Whether a path leads out of the repository of one of these installations, or cannot be followed at all. */
export function leadsOutside(machine: Machine, installations: Installation[], path: string): boolean {
  try {
    return installations.some(({ project, root }) => project && leavesRepository(machine, root, path));
  } catch {
    // The job that needs this path says what is wrong with it, and the others go on.
    return true;
  }
}

/** `backup` holds the user's own file that tersel's replaced. */
export function leftOutsideNote(path: string, backup?: string): string {
  const cause = `${path} leads through a link to ${realLocation(path)}, outside the repository's files`;
  const fix = backup ? `Your earlier file is kept in ${backup}. Copy it back yourself.` : 'Remove them yourself.';
  return `${cause}, so tersel's rules stay in that file. ${fix}`;
}
