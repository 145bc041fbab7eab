import type { Capabilities } from '../hooks/conversation/capabilities.ts';
import type { Machine } from '../hooks/platform/machine.ts';
import type { ContextSources } from './shared/context/sources.ts';
import type { Dialect } from './shared/dialect.ts';
import type { TranscriptReader } from './shared/transcripts/reader.ts';

/** A file of tersel's own. */
export interface OwnFile {
  kind: 'file';
  path: string;
  content: string;
  executable?: boolean;
  /** Part of the program: always refreshed, whatever was done to it. */
  program?: boolean;
  /** Makes it optional: when someone else's file is in the way, the install goes on and says this. */
  ifTaken?: string;
}

/** A marked block in a text file of the user's. */
export interface Block {
  kind: 'block';
  path: string;
  content: string;
}

/** A value in a JSON file of the user's: a property unless they have set it, or one item of an array. */
export interface JsonEntry {
  kind: 'property' | 'item';
  path: string;
  keys: string[];
  value: unknown;
  /** The client ignores this file when it has comments or trailing commas, which is worth a warning. */
  strict?: boolean;
  /** Any such file needs this value, so without a record it counts as tersel's only in a file that has no other. */
  common?: boolean;
  /** The value is a shell command, to be run after the one that the user has there. With none there, it is left out. */
  chained?: boolean;
}

/** A key in a TOML file of the user's, unless they have set it. */
export interface TomlEntry {
  kind: 'toml';
  path: string;
  table: string[];
  key: string;
  value: string | string[];
  /** The value is a number or a boolean, and is written without quotes. */
  bare?: boolean;
  /** The client refuses the table without this key, so a table that was made for it goes with it, whole. */
  vital?: boolean;
  /** Where the user has written the table in a form that cannot take it, the install goes on without it. */
  optional?: boolean;
}

/** A path that the client itself fills inside a folder of tersel's. It goes at uninstall. */
export interface Litter {
  kind: 'litter';
  path: string;
}

export type Artifact = OwnFile | Block | JsonEntry | TomlEntry | Litter;

/** A file in which the client itself makes entries for tersel, such as an approval. They go at uninstall. */
export interface Trace {
  path: string;
  remove: (text: string) => string;
}

/** What a client's description needs to know in order to say which artifacts it takes. */
export interface Target {
  machine: Machine;
  /** The client's configuration folder, or for its project rules the repository's root. */
  root: string;
  rules: string;
  version: string;
  /** The program and arguments that run this client's hook. They stay the same across upgrades. */
  hook: [string, ...string[]];
  /** The text of a file of the built program. */
  asset: (name: string) => string;
  /** Those of the client's `options` that the user chose, in this run or an earlier one. */
  options: string[];
  /** Whether a file holds the rules, or will after this run. */
  holdsRules: (path: string) => boolean;
  /** Whether the client on the PATH has this version or a later one. Undefined if that cannot be told. */
  isClientAtLeast: (version: string) => boolean | undefined;
}

/** A sample run of a registered hook, for `doctor`. */
export interface Probe {
  argv: string[];
  /** The command as it is registered, where `argv` starts a shell for it. */
  shown?: string;
  input: object;
  /** What the answer must contain. */
  expect: string;
}

/** Something that `doctor` should report, with the one command that fixes it. */
export interface Problem {
  level: 'fail' | 'warn';
  message: string;
  fix: string;
}

/** Where a client takes the rules in a repository. */
export interface ProjectRules {
  file: (target: Target) => OwnFile | Block;
  /** Files shared between clients that it loads too. While one of them holds the rules, it needs no other. */
  alsoReads?: (root: string) => string[];
}

/** The versions of a client that the real-client tests have passed on, with both ends included. */
export interface TestedRange {
  /** The npm package that they came from. */
  package: string;
  from: string;
  /** The version that the rig pins. */
  to: string;
}

/** One of a client's `options`, without which none of its tool output can shrink. */
export interface OptIn {
  option: string;
  /** Whether output can shrink as the client is set up, by this option or by the user's own settings. */
  isInForce: (target: Target) => boolean;
  /** False for a model with which output shrinks anyway. */
  isNeededFor: (model: string) => boolean;
  /** What happens without it, as a sentence. */
  without: string;
  /** What it gives and what it costs, in one sentence. */
  trade: string;
  /** What the installer asks on a terminal. */
  question: string;
}

/** A setting of the user's organisation that takes something from tersel. */
export interface Policy {
  /** The setting, and where it is. */
  name: string;
  /** Where the client's capabilities differ under it. Without this, no hook runs at all. */
  leaves?: Partial<Capabilities>;
}

export interface Client {
  id: string;
  name: string;
  detect: {
    commands?: string[];
    /** Folders besides `home`, relative to the user's home unless absolute. */
    folders?: (machine: Machine) => string[];
    /** Prefixes of editor extension ids. */
    extensions?: string[];
  };
  /** Its configuration folder. A client without one is project-scoped. */
  home?: (machine: Machine) => string;
  /** The folder that version 0.1 installed in, whatever the client's variable said. An install moves out of it. */
  formerHome?: (machine: Machine) => string;
  /** Its first version that reads the rules in that folder, where older ones are still in use. */
  homeRulesSince?: string;
  /** What it takes in that folder. */
  artifacts?: (target: Target) => Artifact[];
  /** What `--project` writes, and what a project-scoped client is installed as. */
  project: ProjectRules;
  /** It has a `home`, but no place there for rules, so an install writes the project's file as well. */
  rulesInProject?: boolean;
  /** A file under the user's home that gives this project-scoped client the rules, once another client has it. */
  sharesUserFile?: (target: Target) => OwnFile;
  /** Why the install sets a value in the user's settings, by its keys joined with dots. Each starts with "so that". */
  reasons?: Record<string, string>;
  /** Flags of its own for install and update, each with its help text. */
  options?: Record<string, string>;
  optIn?: OptIn;
  /** What it sends with every request, for `tersel context` and `compress-md`. */
  loads: ContextSources;
  /** How its hooks talk, and what they can do. The build makes `hook-<id>.js` of the `dialect.ts` in its folder. */
  dialect?: Dialect;
  transcripts?: TranscriptReader;
  /** Without this, it was built from the client's documentation alone. */
  tested?: 'real client' | 'stand-in';
  /** One range for each line of releases. The version in use is that of the first of `detect.commands` on the PATH. */
  versions?: TestedRange[];
  /** Fills a cache after an install in `root`, so that the first conversation need not. */
  prepare?: (machine: Machine, root: string) => void;
  /** What the user does after installing. */
  next?: string | ((target: Target) => string);
  traces?: (place: Pick<Target, 'machine' | 'root'>) => Trace[];
  /** What the user must still take out of the client's own settings after an uninstall, if anything. */
  leftover?: (target: Target) => string | undefined;
  /** True if its own settings keep the model from saved originals, so that no output may shrink. */
  isConfined?: (target: Target) => boolean;
  /** Why there is nothing to install in this folder, if so. */
  skip?: (root: string) => string | undefined;
  /** Reads the hook commands back from the installed files. */
  probes?: (target: Target) => Probe[];
  /** False if, as it is set up, it has no tool search that its `deferrableTools` could wait behind. */
  canDeferTools?: (target: Target) => boolean;
  findPolicy?: (machine: Machine) => Policy | undefined;
  /** When it calls no hook although all is installed. It ends the sentence "It also stays silent". */
  silentWhen?: string;
  /** Looks in the client's own settings for what keeps tersel from working. */
  problems?: (target: Target) => Problem[];
}
