import { join } from 'node:path';
import { attempt, logError } from '../platform/error-log.ts';
import { parseRecord, readBytes, writePrivate } from '../platform/files.ts';
import { loadSettings } from '../settings/load.ts';
import type { Mode, Settings } from '../settings/schema.ts';
import { type Conversation, conversationFolder } from './conversation.ts';

/** The last thing that the model in this context was told about the rules. */
export type Told = 'nothing' | 'rules' | 'off';

export interface Knowledge {
  told?: Told;
  /** The rules as the model now has them. */
  rules?: string;
  /** The rules as this context began with them, if they have changed since. */
  firstRules?: string;
}

export interface ConversationState extends Knowledge {
  /** Set by the switch. Without it the default applies. */
  mode?: Mode;
  /** The user chose an output style in the client. */
  outputStyle?: boolean;
  /** No prompt has reached the model yet. */
  isNew?: boolean;
  /** From the pack that was made at the last compaction. */
  workingState?: string;
  /** History that the model gets at the next chance. */
  owed?: string;
  /** The user has heard that a carry would save money. */
  advised?: boolean;
  /** The carry that the user has just asked for is to keep only the map. */
  wantsDeepCarry?: boolean;
  /** The first line of the carry that this conversation started from, which names its pack. */
  continues?: string;
  /** The history files that the model has been told of. Absent until the transcript has been looked through for them. */
  historyFiles?: string[];
  /** The conversation that this one is a subagent of, where a client gives subagents ids of their own. */
  parent?: string;
  /** How many bytes of the transcript have been looked through, where only the transcript shows a compaction. */
  scanned?: number;
}

const isString = (value: unknown): boolean => typeof value === 'string';
const isBoolean = (value: unknown): boolean => typeof value === 'boolean';

const FIELD_CHECKS: Record<keyof ConversationState, (value: unknown) => boolean> = {
  mode: (value) => value === 'on' || value === 'off',
  told: (value) => value === 'nothing' || value === 'rules' || value === 'off',
  rules: isString,
  firstRules: isString,
  outputStyle: isBoolean,
  isNew: isBoolean,
  workingState: isString,
  owed: isString,
  advised: isBoolean,
  wantsDeepCarry: isBoolean,
  continues: isString,
  historyFiles: (value) => Array.isArray(value) && value.every(isString),
  parent: isString,
  scanned: (value) => Number.isSafeInteger(value) && Number(value) >= 0,
};

const statePath = (conversation: Conversation): string => join(conversationFolder(conversation), 'state.json');

function writeState(conversation: Conversation, state: object): void {
  writePrivate(statePath(conversation), JSON.stringify({ version: 1, ...state }));
}

/** Keeps the damaged file beside a new one that has its sound fields, so that the user's switch still holds. */
function setAside(conversation: Conversation, bytes: Buffer, sound: object, cause: string): void {
  const path = statePath(conversation);
  const copy = `${path}.damaged`;
  attempt(conversation, () => {
    writePrivate(copy, bytes);
    writeState(conversation, sound);
    logError(
      conversation.machine,
      conversation.client,
      `${path} ${cause}. It was set aside as ${copy}, which you can delete.`,
    );
  });
}

/** Fields that a newer version added are passed through. */
export function readState(conversation: Conversation): ConversationState {
  const bytes = readBytes(statePath(conversation));
  if (!bytes) return {};
  const stored = parseRecord<Record<string, unknown>>(bytes.toString());
  if (!stored) {
    setAside(conversation, bytes, {}, 'is not a JSON object');
    return {};
  }
  const wrong = Object.entries(FIELD_CHECKS)
    .filter(([name, isValid]) => name in stored && !isValid(stored[name]))
    .map(([name]) => name);
  for (const name of wrong) delete stored[name];
  if (wrong.length > 0) setAside(conversation, bytes, stored, `has a wrong value for "${wrong.join('", "')}"`);
  return stored;
}

export function updateState(conversation: Conversation, change: ConversationState): void {
  writeState(conversation, { ...readState(conversation), ...change });
}

/** The file and its pack are then kept for as long as this conversation is in use. */
export function noteHistoryFile(conversation: Conversation, path: string): void {
  const { historyFiles = [] } = readState(conversation);
  updateState(conversation, { historyFiles: [...new Set([...historyFiles, path])] });
}

export function modeOf(state: ConversationState, settings: Settings): Mode {
  return state.mode ?? settings.defaultMode;
}

export function currentMode(conversation: Conversation): Mode {
  return modeOf(readState(conversation), loadSettings(conversation.machine));
}

/** A pack holds tool output, so with spilling off none is made unasked. */
export function mayPackUnasked(state: ConversationState, settings: Settings): boolean {
  return modeOf(state, settings) === 'on' && settings['compress.spill'];
}
