import type { Artifact } from '../../../clients/types.ts';
import type { Entry, Installation, Trimmed } from '../record/record.ts';

/** Which installation is meant, and what was chosen for it. */
export type Place = Pick<Installation, 'client' | 'root' | 'project' | 'options'>;

/** One installation as it should be. No artifacts means that it is to be removed. */
export interface Goal extends Place {
  artifacts: Artifact[];
  trim?: TrimGoal;
}

/** What `tersel trim` asks of a plan. Without it, what was trimmed stays as it is. */
export interface TrimGoal {
  trimmed: Trimmed[];
  /** The only files that may change. */
  paths: string[];
}

/** One file's bytes now and afterwards; `undefined` is no file. */
export interface Change {
  path: string;
  before?: Buffer;
  after?: Buffer;
  executable?: boolean;
  program?: boolean;
  /** It is a file of tersel's own, outside any repository, and nothing of the user's is in its place. */
  own?: boolean;
  /** What the change does to a file of the user's, in words. */
  edits?: string[];
  /** What the change takes away that may be the user's, and the file that it is saved in first. */
  kept?: { path: string; content: string | Buffer };
}

export interface Plan extends Place {
  changes: Change[];
  /** What the record holds for this installation afterwards. */
  entries: Entry[];
  trimmed: Trimmed[];
  namedBefore: string[];
  /** Paths to delete with all that is in them. */
  litter: string[];
  notes: string[];
  /** For each read-only file, what could not be done to it. */
  leftOut: string[];
  /** For each file that keeps the rules because a link leads out of the repository, what was left and why. */
  leftOutside: string[];
}

/** What is known about one path. */
export interface PathState {
  path: string;
  current?: Buffer;
  /** Its bytes before tersel first changed it. */
  original?: Buffer;
  force: boolean;
  /** It is in a repository, where rules that were there before the install are the team's. */
  project?: boolean;
}

export interface PathPlan {
  after?: Buffer;
  entries: Entry[];
  notes?: string[];
  /** What goes although it may be the user's. */
  displaced?: string | Buffer;
}
