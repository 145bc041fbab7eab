import { allows } from '../figures.ts';
import { clientNamed, type RecordedClient } from './client.ts';
import type { Calendar } from './days.ts';
import type { Log } from './logs.ts';

export interface PastConversation {
  client: RecordedClient;
  id: string;
  /** The name of the project's folder, as the ledger has it. */
  project: string;
  /** Of its latest change. */
  time: number;
  /** Its own transcript. Where that is gone, this is the first of its subagents'. */
  main: Log;
  subagents: Log[];
}

/** What `--since`, `--client`, `--project` and `--session` ask for. An empty list allows all. */
export interface Selection {
  calendar: Calendar;
  since?: string;
  clients: readonly string[];
  projects: readonly string[];
  /** Ids, or the starts of ids. */
  sessions: readonly string[];
}

export const UNKNOWN = '(unknown)';

/** Puts each subagent's transcript with the conversation that started it, also by way of other subagents. */
export function conversationsOf(logs: readonly Log[]): PastConversation[] {
  const keyOf = (client: string, id: string): string => `${client} ${id}`;
  const parents = new Map(logs.map(({ client, id, parent }) => [keyOf(client, id), parent]));
  const rootOf = ({ client, id, parent }: Log): string => {
    const trail = [id];
    for (let next = parent; next && !trail.includes(next); next = parents.get(keyOf(client, next))) trail.push(next);
    return trail.at(-1) ?? id;
  };
  const conversations: PastConversation[] = [];
  const byId = new Map<string, PastConversation>();
  const ownFirst = [...logs].sort((a, b) => Number(a.parent !== undefined) - Number(b.parent !== undefined));
  for (const log of ownFirst) {
    const id = rootOf(log);
    const known = log.parent === undefined ? undefined : byId.get(keyOf(log.client, id));
    if (known) {
      // A folder that was named can list a subagent's file by itself, and again with its conversation.
      if (!known.subagents.some(({ path }) => path === log.path)) known.subagents.push(log);
      known.time = Math.max(known.time, log.time);
      continue;
    }
    const client = clientNamed(log.beside?.agent ?? log.client);
    const project = log.project || UNKNOWN;
    const conversation = { client, id, project, time: log.time, main: log, subagents: [] };
    conversations.push(conversation);
    byId.set(keyOf(log.client, id), conversation);
  }
  return conversations;
}

export function isSelected({ client, id, project, time }: PastConversation, selection: Selection): boolean {
  const { calendar, since, clients, projects, sessions } = selection;
  // A day that has not come yet cannot be judged by the age of a file.
  const isOlder = since !== undefined && calendar.dayOf(time) < since && Date.parse(since) < Date.now();
  const isSession = sessions.length === 0 || sessions.some((start) => id.startsWith(start));
  return !isOlder && isSession && allows(clients, client.id) && allows(projects, project);
}
