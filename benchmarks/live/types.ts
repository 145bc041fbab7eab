/** Contents by relative path. */
export type Files = Record<string, string>;

export interface Verdict {
  passed: boolean;
  detail: string;
}

export interface Task {
  id: string;
  /** Tasks of one group are summarised together. */
  group: string;
  prompt: string;
  /** The repository to work in. A task without one gets no tools. */
  files?: Files;
  answer?: string;
  tests?: Files;
  /** The file that the reply's code block is saved as before the tests run. */
  codeFile?: string;
}

export interface Usage {
  costUsd: number;
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** The client may fall back to a model other than the one asked for. */
  models: string[];
}

export interface Slot {
  task: string;
  arm: string;
  repeat: number;
}

export type Ending = 'completed' | 'turn-limit' | 'cost-limit';

export interface Run extends Slot, Usage {
  group: string;
  ending: Ending;
  turns: number;
  reply: string;
  verdict?: Verdict;
}

/** An attempt that gave no result. It counts against the cap and in no comparison. */
export interface Lost extends Slot {
  cause: string;
  costUsd: number;
  /** The client reported nothing, so the whole allowance is taken as spent. */
  assumed: boolean;
}
