/** The tokens of each tool's definition, by the tool's name. */
export type ToolSizes = Readonly<Record<string, number>>;

/** How the model can wait for a running command in one call: the rule in the client's terms, and the time it asks for. */
export interface LongWait {
  rule: string;
  seconds: number;
}

/** A wording of the client's own, known by its exact text, and what can stand in its place. */
export interface ShortText {
  kind: 'listing' | 'notice';
  /** What an entry of a listing is about, such as `skill:loop`. */
  use?: string;
  /** How the wording begins. From there on it has this length, and this `hashText`. */
  opening: string;
  length: number;
  hash: string;
  short: string;
}

/** What a client lets its hooks do. `handle`, `replay` and the table of clients all read this. */
export interface Capabilities {
  /**
   * How the rules reach the model, unless the repository has them in a file that the client loads.
   *
   * - `hook`: as context from a hook.
   * - `plugin`: a plugin puts them, and the working state, into each request.
   * - `system-prompt`: the client asks once, and keeps the answer for the whole conversation.
   * - `user-file`: from a file that the installer wrote in the client's folder.
   * - `none`: in no other way.
   */
  rules: 'hook' | 'plugin' | 'system-prompt' | 'user-file' | 'none';
  /** False if the first that tersel hears of a conversation is a prompt. */
  announcesStart: boolean;
  /** Whether the opt-in `compress-md` runs when a conversation starts. */
  shrinksMemoryFiles: boolean;
  /** Whether a hook can keep a prompt from the model. */
  stopsPrompts: boolean;
  /** How long the model keeps text that a hook adds to a prompt. */
  promptContext: 'kept' | 'one-turn' | 'none';
  /** How tersel learns of a compaction: by an event after it, only by one before it, or from the transcript. */
  compaction: 'announced' | 'announced-before' | 'in-transcript';
  /** Whether the output of a failed command can be replaced. The table of tools says which other results can. */
  replacesFailures: boolean;
  /** Results can be replaced only after the user has opted in at install. */
  replacingIsOptIn: boolean;
  /** False if the client can drop earlier output, or run a subagent, without a hook hearing of it. */
  allowsRepeatPointers: boolean;
  /** Whether tersel hears of it when the user takes turns back. If not, no pointer reaches past a prompt. */
  announcesRewinds: boolean;
  /** Where a carry goes. With `none` the model cannot be handed one that lasts, and nothing is packed. */
  carry: 'in-place' | 'next-conversation' | 'none';
  /** The requests that must follow a compaction before a carry within a turn, or the client takes it for a loop. */
  requestsBetweenCarries: number;
  /** The longest text that a hook can add to a prompt, and that reaches the model whole. */
  maxContextChars: number;
  /** A subagent's events carry its own id in place of the conversation's. */
  subagentsHaveOwnIds: boolean;
  /** Each request holds the definitions of tersel's tools, where another client sends them only on demand. */
  listsTools: boolean;
  /** The client's own tools that can wait behind its tool search. */
  deferrableTools: ToolSizes;
  /** Those of them that wait only if the setting `deferAlso` names them. */
  deferredByConsent?: string[];
  shortTexts: readonly ShortText[];
  longWait?: LongWait;
  /** What shows the user whether tersel is on. */
  badge: 'status-line' | 'plugin' | 'none';
  /** What the user types before the name of a command. */
  commandPrefix: string;
}

/** A client states where it differs from these. */
export const USUAL_CAPABILITIES: Capabilities = {
  rules: 'hook',
  announcesStart: true,
  shrinksMemoryFiles: true,
  stopsPrompts: true,
  promptContext: 'kept',
  compaction: 'announced',
  replacesFailures: true,
  replacingIsOptIn: false,
  allowsRepeatPointers: true,
  announcesRewinds: false,
  carry: 'next-conversation',
  requestsBetweenCarries: 0,
  maxContextChars: 10_000,
  subagentsHaveOwnIds: false,
  listsTools: false,
  deferrableTools: {},
  shortTexts: [],
  badge: 'none',
  commandPrefix: '/',
};
