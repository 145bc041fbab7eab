import { utimesSync } from 'node:fs';
import { dollars } from '../billing/dollars.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { dayOf } from '../history/text.ts';
import { ifPresent, readStored, statOf } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import { DAY_MS } from '../platform/time.ts';
import { loadSettings } from '../settings/load.ts';
import { SCHEMA, type SettingKey, type Settings } from '../settings/schema.ts';

/** The levers that have lost money, as `review.ts` last found. */

export interface Pause {
  client: string;
  lever: string;
  title: string;
  /** It counts as off in that client. */
  setting: SettingKey;
  dollarsLost: number;
  /** When the last of the uses that it was judged on will be too old to count, in milliseconds. */
  until: number;
}

export const REVIEWED_DAYS = 30;

export const pausesPath = (machine: Machine): string => ownPath(machine, 'state', 'ledger-pauses.json');

export function isReviewDue(machine: Machine): boolean {
  return Date.now() - (statOf(pausesPath(machine))?.mtimeMs ?? 0) > DAY_MS;
}

/** Brings the daily review forward to the next prompt. */
export function reviewSoon(machine: Machine): void {
  ifPresent(() => utimesSync(pausesPath(machine), 0, 0));
}

/** Those in force. A damaged file pauses nothing, and the next review replaces it. */
export function readPauses(machine: Machine, { autoPause }: Settings): Pause[] {
  const stored = readStored(pausesPath(machine));
  if (!autoPause || stored.version !== 1 || !Array.isArray(stored.pauses)) return [];
  return stored.pauses.filter((pause: Pause) => pause?.until > Date.now() && Object.hasOwn(SCHEMA, pause.setting));
}

/** The settings that the levers go by: the user's, with those of this client's paused levers turned off. */
export function loadLeverSettings({ machine, client }: Conversation): Settings {
  const settings = loadSettings(machine);
  const pauses = readPauses(machine, settings).filter((pause) => pause.client === client);
  return { ...settings, ...Object.fromEntries(pauses.map(({ setting }) => [setting, SCHEMA[setting].read(false)])) };
}

/** `program` is what the user types before `config`. */
export function describePause({ title, dollarsLost, until }: Pause, program: string): string[] {
  return [
    `Paused: ${title}, which lost about ${dollars(dollarsLost)} in the last ${REVIEWED_DAYS} days.`,
    `It is tried again by ${dayOf(until)}. To resume now: ${program} config set autoPause false`,
  ];
}
