import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hashText } from '../compress/hash.ts';
import type { Transcript } from '../history/model.ts';
import { writePrivate } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import type { Capabilities } from './capabilities.ts';

/** Whose state and figures are meant. The command line and the MCP server have one of these too. */
export interface Conversation {
  machine: Machine;
  client: string;
  id: string;
  /** A subagent has a context of its own under the parent's id. */
  agent?: string;
}

/** A conversation that is going on in a client. What costs a look at the disk is a function, called only if needed. */
export interface LiveConversation extends Conversation {
  capabilities: Capabilities;
  /** The client's own record of the conversation, where it names one. */
  transcript?: string;
  /** The files that the client takes the rules from. The first that has them is what it loaded. */
  ruleFiles?: () => string[];
  /** Where a command of this name would be, if the user had written one. */
  commandFiles?: (name: string) => string[];
  /** The project's memory files. */
  memoryFiles?: () => Promise<string[]>;
  /** A folder that the model can read and grep without a prompt. The default is in tersel's state folder. */
  readableFolder?: () => string | undefined;
  /** Reads the conversation so far, unless the client has kept no record of it. */
  openTranscript?: () => Promise<Transcript | undefined>;
  /** Another conversation, by a name that the user gave: its pack's file, or else its transcript. */
  findOther?: (name: string) => Promise<string | Transcript>;
  /** Whether a person started this conversation, and not a script. Without this, nobody is taken to be there. */
  isAttended?: () => boolean;
  /** Whether the last `bytes` of the transcript record a compaction, where nothing else tells of one. */
  compactedWithin?: (bytes: number) => boolean;
}

/** Ids come from the client, so one that is not a plain name is hashed before it names a file. */
export function fileName(id: string): string {
  return /^[\w-]{1,80}$/.test(id) ? id : `x${hashText(id)}`;
}

export function conversationFolder({ machine, client, id }: Conversation): string {
  return ownPath(machine, 'state', 'conversations', `${client}-${fileName(id)}`);
}

/** True the first time that it is asked about a subagent, which may be started again with its old context. */
export function claimFirstSubagentStart(conversation: Conversation): boolean {
  const path = join(conversationFolder(conversation), `agent-${fileName(conversation.agent ?? '')}`);
  if (existsSync(path)) return false;
  writePrivate(path, '');
  return true;
}
