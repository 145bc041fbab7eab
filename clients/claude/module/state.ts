import type { Timer } from './api.ts';

/** What the parts of the module share between events. */

export interface Moment {
  isCold?: boolean;
  mid_turn?: boolean;
  tokens?: number;
}

/** Of this run of the client. */
interface Run {
  isInteractive?: boolean;
  /** An organisation's guard keeps these events from a user's module, and its compactions too. */
  hearsScriptEvents?: boolean;
  /** A compaction of the module's own did not reach it. */
  wasPassedOver?: boolean;
  model?: string;
  /** Whether the program wants to hear of each request. Until it has said, the first batch of tools asks. */
  watches?: boolean;
  /** Without a terminal a carry can be made only within a turn, so the next prompt takes this up. */
  waiting?: Moment & { isDue: boolean };
  coldTimer?: Timer;
  wasCold?: boolean;
  /** What the user's environment had, while the module's own values are in their place. */
  replaced?: { percent?: string; window?: string };
  /** An automatic compaction may be the module's doing, and not for lack of room. */
  isProvoked?: boolean;
  /** How many carries in a row got no answer, and how many chances are to pass before the next try. */
  failures: number;
  chancesToPass: number;
  /** The answer to a compaction counts once it is stored, since the user can interrupt it until then. */
  answered?: { by: 'carry' | 'undo'; line: string };
  session?: Session;
}

export interface Session {
  id: string;
  choice: Promise<string[]>;
  /** The tools that would have been listed in full but for this module. */
  moved: Set<string>;
}

/** The lists hold what the program has yet to hear of. */
interface Agent {
  requests: object[];
  /** The tools that the client has told it of as deferred. An agent without a tool search is told of none. */
  announced: string[];
  /** The tools that it has since been sent in full, or has lost. */
  withdrawn: string[];
  /** The tools that it has loaded since its last request. */
  loads: string[];
  /** A subagent that was sent its own list of agents. */
  hasAgentList?: boolean;
  /** A carry is text, so it must wait until the model has seen an image, a document or a loaded tool. */
  hasUnseenMedia?: boolean;
  /** The row of a message that was typed during the last call. The client's list of messages leaves those out. */
  delivered?: string;
}

export const run: Run = { failures: 0, chancesToPass: 0 };

export const agents = new Map<string | undefined, Agent>();

/** Without an id, it is the main agent. */
export function agentOf(id?: string): Agent {
  const agent = agents.get(id) ?? { requests: [], announced: [], withdrawn: [], loads: [] };
  agents.set(id, agent);
  return agent;
}
