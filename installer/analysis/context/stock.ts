import { INVENTORIES } from '../../../clients/inventories.ts';
import { contextFiles } from '../../../clients/shared/context/files.ts';
import type { Part } from '../../../clients/shared/inventory/types.ts';
import { isInProject } from '../../../clients/shared/transcripts/find.ts';
import type { Found } from '../../../clients/shared/transcripts/reader.ts';
import type { Client } from '../../../clients/types.ts';
import { errorText } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { installationAt } from '../../install/plan/plan.ts';
import { isInEffect } from '../../install/plan/trimmed.ts';
import { readDeclined } from '../../install/record/declined.ts';
import type { Installation, InstallRecord } from '../../install/record/record.ts';
import { type History, RECENT_DAYS, readHistory } from './history.ts';

/** What one client sends with every request, and what the user has used of it. */
export interface Stock {
  client: Client;
  installation?: Installation;
  parts: Part[];
  history: History;
  recent: Found[];
  /** The install options that the user has, or has refused. */
  decided: string[];
  /** Why its settings or its transcripts could not be read. It then has no parts. */
  problem?: string;
}

/** Only this many of the newest conversations are opened to find one of this project. */
const SEARCHED = 200;

/** The part as it is once its cut has been made, by tersel or by the user. */
function afterCut(part: Part): Part {
  const { cut } = part;
  if (!cut?.edits.length || !cut.edits.every(isInEffect)) return part;
  return { ...part, tokens: cut.leaves ?? 0, cut: undefined, launch: undefined };
}

/** `undefined` for a client of which only the files are known. Uses are looked for in the last `days`. */
export function takeStock(
  machine: Machine,
  client: Client,
  record: InstallRecord,
  days = RECENT_DAYS,
  maxBytes = Number.POSITIVE_INFINITY,
): Stock | undefined {
  const inventory = INVENTORIES[client.id];
  const root = client.home?.(machine);
  if (!inventory || !root) return undefined;
  const installation = installationAt(record, { client: client.id, root });
  try {
    const all = (client.transcripts?.find(machine) ?? []).map((one) => ({ ...one, client: client.id }));
    all.sort((a, b) => b.time - a.time);
    const history = readHistory(machine, inventory, all, days, maxBytes);
    const newest = history.conversations;
    const here = newest.slice(0, SEARCHED).find((one) => isInProject(machine, one));
    const recent = here ? [here, ...newest.filter((one) => one !== here)] : newest;
    const files = contextFiles(client, machine, root);
    const parts = inventory.parts({ machine, root, files, recent, isInstalled: installation !== undefined });
    const decided = [...(installation?.options ?? []), ...readDeclined(machine, 'options')];
    return { client, installation, history, recent, decided, parts: parts.map(afterCut) };
  } catch (error) {
    const history = { conversations: [], days: 0, lastUses: new Map() };
    return { client, installation, history, recent: [], decided: [], parts: [], problem: errorText(error) };
  }
}
