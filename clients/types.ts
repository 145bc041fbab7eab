import type { Machine } from '../hooks/state/machine.ts';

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
}

/** A path that the client itself fills inside a folder of tersel's. It goes at uninstall. */
export interface Litter {
  kind: 'litter';
  path: string;
}

export type Artifact = OwnFile | Block | JsonEntry | Litter;

/** What a client's description needs to know in order to say which artifacts it takes. */
export interface Target {
  machine: Machine;
  /** The client's configuration folder, or for a project-scoped client the repository's root. */
  root: string;
  rules: string;
  version: string;
  /** The program and arguments that run this client's hook. They stay the same across upgrades. */
  hook: [string, ...string[]];
  /** The text of a file of the built program. */
  asset: (name: string) => string;
}

/** A sample run of a registered hook, for `doctor`. */
export interface Probe {
  argv: string[];
  input: object;
  /** What the answer must contain. */
  expect: string;
}

export interface Client {
  id: string;
  name: string;
  /** Its configuration folder. A client without one is project-scoped. */
  home?: (machine: Machine) => string;
  detect: {
    commands?: string[];
    /** Folders besides `home`, relative to the user's home unless absolute. */
    folders?: (machine: Machine) => string[];
    /** Prefixes of editor extension ids. */
    extensions?: string[];
  };
  artifacts: (target: Target) => Artifact[];
  /** What the user does after installing. */
  next?: string;
  /** Reads the hook commands back from the installed files. */
  probes?: (target: Target) => Probe[];
}
