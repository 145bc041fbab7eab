import { findTranscripts, locateTranscript } from '../../clients/shared/transcripts/find.ts';
import { findOutliving, MIN_NAME_CHARS } from '../../clients/shared/transcripts/past.ts';
import type { Found } from '../../clients/shared/transcripts/reader.ts';
import { clip, dayOf } from '../../hooks/history/text.ts';
import { findPackById, type Listed, listPacks, noSuchPack } from '../../hooks/packs/folder.ts';
import { expireIndex } from '../../hooks/packs/search-index.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { forgetConversation, forgetPack } from '../../hooks/storage/forget.ts';
import { type Invocation, operand, type Subcommand } from '../cli/command.ts';
import { columns, grouped, warn, withTilde } from '../cli/terminal.ts';

function listConversations({ machine, terminal }: Invocation): number {
  const found = findTranscripts(machine, warn);
  const rows = found.map(({ id, client, time, bytes }) => [id, client, dayOf(time), grouped(bytes)]);
  terminal.report(found, () =>
    rows.length > 0 ? columns([['Id', 'Client', 'Date', 'Bytes'], ...rows]) : ['No conversations were found.'],
  );
  return 0;
}

function rowOf({ id, header }: Listed, home: string): string[] {
  if (!header) return [id, '', '', '', '', '', `damaged; see: tersel read ${id}`];
  const { time, client, records, project, title, automatic, sources } = header;
  const trigger = automatic ? 'automatic' : 'by hand';
  const made = sources.length > 0 ? 'merged' : trigger;
  return [id, dayOf(time), client, grouped(records), made, clip(withTilde(project, home), 40), clip(title, 50)];
}

export const list: Subcommand = {
  name: 'packs',
  aliases: ['list'],
  about: 'List the packs, which are stored conversations',
  flags: { conversations: { about: "List the clients' conversations, which can be packed" } },
  example: 'tersel packs --conversations',
  run: (invocation) => {
    const { machine, terminal, has, program } = invocation;
    if (has('conversations')) return listConversations(invocation);
    const packs = listPacks(machine);
    const head = ['Id', 'Date', 'Client', 'Records', 'Made', 'Project', 'First request'];
    terminal.report(
      packs.map(({ header, ...file }) => ({ ...header, ...file, damaged: !header })),
      () =>
        packs.length > 0
          ? columns([head, ...packs.map((one) => rowOf(one, machine.home))])
          : [`There are no packs. To make one, run: ${program} pack last`],
    );
    return 0;
  },
};

/** A merged pack holds its sources' records, which forgetting one of them would leave to be found. */
function assertNotMerged(machine: Machine, { client, id }: Pick<Found, 'client' | 'id'>): void {
  const isOwn = ({ header }: Listed): boolean => header?.client === client && header.conversation === id;
  const source = listPacks(machine, 'archive').find(isOwn);
  if (source)
    throw new Error(
      `conversation ${id} was merged as pack ${source.id}. Forget the merged pack, or first run: tersel undo`,
    );
}

function forgetNamed(machine: Machine, name: string): { removed: string | null; neededBy: string[] } {
  const file = findPackById(machine, name);
  if (file) return { removed: file, neededBy: forgetPack(machine, file) };
  // What cannot be taken back is not done on a guess.
  if (name.length < MIN_NAME_CHARS) throw noSuchPack(name);
  const packed = findOutliving(machine, name)?.header;
  const found = packed ? { client: packed.client, id: packed.conversation } : locateTranscript(machine, name, warn);
  if (typeof found === 'string') throw noSuchPack(name);
  assertNotMerged(machine, found);
  return { removed: null, neededBy: forgetConversation(machine, found.client, found.id) };
}

export const forget: Subcommand = {
  name: 'forget',
  about: 'Delete all that tersel has stored of a conversation, and leave it out of searches',
  operands: '<conversation>',
  maxOperands: 1,
  flags: {},
  example: 'tersel forget k3x9qa',
  run: (invocation) => {
    const { machine, terminal } = invocation;
    const name = operand(invocation, 0, 'an id from "tersel search" or "tersel packs"');
    const { removed, neededBy: all } = forgetNamed(machine, name);
    const neededBy = [...new Set(all)];
    expireIndex(machine);
    terminal.report({ removed, neededBy }, () => [
      removed ? `Deleted ${withTilde(removed, machine.home)}` : `Forgot conversation ${name}.`,
      "It will not be searched, packed or carried again, unless you pack it by hand. The client's own transcript stays.",
      ...neededBy.map(
        (one) =>
          `Conversation ${one} was carried with this pack. It keeps what it was given, but cannot look up the rest.`,
      ),
    ]);
    return 0;
  },
};
