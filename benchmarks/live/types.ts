/** Contents by relative path. */
export type Files = Record<string, string>;

export interface Verdict {
  passed: boolean;
  detail: string;
  /** Of a conversation, which passes only if all of these do. */
  steps?: (Verdict & Pick<Task, 'id' | 'group'>)[];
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
  /** These are sent in place of `prompt`, one after the other in one conversation. */
  steps?: Task[];
  /** Where a step's repository is in the project. */
  folder?: string;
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
  /** Of a conversation: the reply to each step, and how often tersel carried the history. */
  replies?: string[];
  carries?: number;
  verdict?: Verdict;
}

/** An attempt that gave no result. It counts against the cap and in no comparison. */
export interface Lost extends Slot {
  cause: string;
  costUsd: number;
  /** The client reported nothing, so the whole allowance is taken as spent. */
  assumed: boolean;
}
