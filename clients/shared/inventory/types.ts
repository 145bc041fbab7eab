import type { Machine } from '../../../hooks/platform/machine.ts';
import type { JsonEntry, TomlEntry } from '../../types.ts';
import type { Loaded } from '../context/files.ts';
import type { Found } from '../transcripts/reader.ts';

export type Edit = JsonEntry | TomlEntry;

/** How the client's own settings can make a part smaller. */
export interface Cut {
  /** What is done, in a few words. Cuts with the same words are offered together. */
  action: string;
  givesUp: string;
  /** The tokens that the part still takes afterwards. Without it the part is gone. */
  leaves?: number;
  /** For a setting that makes the client compact sooner: the size at which it then does. */
  compactsAt?: number;
  edits: Edit[];
  /** The tokens of other parts that go with it. If negative, those that an install would take out anyway. */
  alsoRemoves?: number;
  /** For a change of model: the transcripts whose requests would have gone to it. */
  moves?: { transcripts: string[]; model: string };
  /** `stats` must not credit its tokens to every conversation: another lever counts them, or they are one project's. */
  uncredited?: boolean;
  /** One of the client's install options, which does the work in place of edits. */
  option?: string;
}

/** How a local MCP server is started. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
}

/** Something that a client sends with every request, or a `setting` that decides how much it sends. */
export interface Part {
  kind: 'prompt' | 'tool' | 'mcp' | 'plugin' | 'skill' | 'agent' | 'setting';
  name: string;
  /** Absent where the client does not log the text. */
  tokens?: number;
  /** What was counted: the user's transcripts, a file, a server's answer, or a request of the pinned version. */
  basis?: 'transcript' | 'file' | 'server' | 'pinned';
  /** Only its name is sent until the model asks for it. */
  deferred?: boolean;
  /** The file that a skill is defined in. */
  path?: string;
  /** The uses that count as its own, with `*` for anything. Absent for what cannot be used, such as a prompt. */
  usedAs?: string[];
  launch?: Launch;
  cut?: Cut;
  /** The user's settings show that they want it as it is. */
  wanted?: boolean;
}

/** One client as it is set up for the working folder. */
export interface Setup {
  machine: Machine;
  /** The client's configuration folder. */
  root: string;
  files: Loaded[];
  /** The recent conversations, newest first, and this project's before the others. */
  recent: Found[];
  /** tersel is installed in that folder. */
  isInstalled: boolean;
}

/** What was used at one moment, each as `tool:NAME`, `skill:NAME`, `agent:NAME` or `mcp:NAME`. */
export interface Activity {
  time: number;
  uses: string[];
  /** The transcript whose last activity this is. */
  path?: string;
}

/** What `tersel context` and `tersel trim` know of a client. No hook loads it. */
export interface Inventory {
  parts: (setup: Setup) => Part[];
  /** Unlike a transcript reader, this includes subagents and undone turns, since a use there is still a use. */
  activity: (conversations: Found[], machine: Machine, since: number) => Iterable<Activity>;
}
