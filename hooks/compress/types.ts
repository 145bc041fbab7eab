import type { Command } from './command/parse.ts';
import type { Filter } from './filters/schema.ts';
import type { Options } from './options.ts';

export type ToolKind = 'shell' | 'search' | 'web' | 'agent' | 'mcp' | 'skill' | 'read' | 'edit' | 'other';

/** A tool's result in no client's dialect. */
export interface ToolResult {
  kind: ToolKind;
  toolName: string;
  /** The shell command. For other tools, the path or pattern that they were given. */
  command: string;
  exitCode?: number;
  /** The whole output, without the client's headers and trailers. */
  output: string;
  /** What the client would send in its place, when that is not the whole output. This is the size to beat. */
  baseline?: string;
  /** The baseline is only the first lines, with the name of a file that holds the rest. */
  isPreviewed?: boolean;
  /** The client keeps no copy of what its baseline leaves out. */
  isOnlyCopy?: boolean;
  /** The client cut `output` before tersel saw it, and the rest is out of reach. */
  partial?: boolean;
  /** The longest replacement, in characters, that the client passes on whole. */
  limit?: number;
  /** How full the model's context is, from 0 to 1. */
  contextUsed?: number;
  callId?: string;
}

/** An output that the model still has in context. */
export interface Seen {
  /** Of the original output. */
  hash: string;
  /** The hash of the command. */
  source: string;
  /** The program or tool, without any argument that could be a secret. */
  label: string;
  /** The whole command, by which a pointer names this output. Absent if it is long, or may hold a secret. */
  name?: string;
  callId?: string;
  /** The model got a pointer to an earlier copy, in place of all or some of it. */
  pointer?: boolean;
  /** The lines that the model got. */
  text?: string;
  /** Where the original is, if something was dropped from it. */
  savedAt?: string;
}

export interface Kept {
  action: 'keep';
  reason: string;
  /** To be passed among `recent` with later outputs. */
  seen?: Seen;
  /** A much shorter text that is still longer than the client's preview. Its marker names `savedAt` of the context. */
  shortened?: string;
}

export interface Replaced {
  action: 'replace';
  text: string;
  /** The steps that changed something, in order. */
  steps: string[];
  /** What was dropped, in the marker's words. Empty when the text holds all that the original did. */
  dropped: string[];
  /** Where the marker says that the original is. The caller must save it there before using `text`. */
  savedAt?: string;
  /** Where the marker says that a shortened copy is. */
  shortenedAt?: string;
  /** Estimates, of what the client would have sent and of `text`. */
  tokensBefore: number;
  tokensAfter: number;
  seen: Seen;
}

export type Outcome = Kept | Replaced;

/** A saved original that a command reads, beside the other things that it runs. */
export interface Reread {
  text: string;
  place: 'first' | 'between' | 'last';
}

export interface Context extends Partial<Options> {
  /** The outputs that the model still has in context, oldest first. */
  recent?: readonly Seen[];
  /** Where the caller will save the original if anything is dropped. The marker names it. */
  savedAt?: string;
  /** The whole output of the last run of the same command, if that was cut and is among `recent`. */
  lastRun?: string;
  reread?: Reread;
  /** A hash of the output, if the caller has one already. It must use the same kind for every call. */
  hash?: string;
  /** The built-in ones, unless given. */
  filters?: readonly Filter[];
}

/** What the call itself says about its output. */
export interface Origin {
  command: Command;
  tool: ToolKind;
  /** The command as typed, or what another tool was given. */
  input: string;
  failed: boolean;
  /** It searches files, so an error word in a line reports nothing. */
  searches: boolean;
  filters: readonly Filter[];
}

/** Whether a line is one without which those under it would be misread. */
export type HeadingTest = (line: string, at: number, lines: readonly string[]) => boolean;

/** One step's result. */
export interface Reduction {
  lines: string[];
  /** What went, in a few words. Absent when the lines are only restated. */
  dropped?: string;
}
