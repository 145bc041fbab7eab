import { findTranscripts } from '../../clients/shared/transcripts/find.ts';
import { clip, dayOf } from '../../hooks/history/text.ts';
import { findPackById, type Listed, listPacks, noSuchPack } from '../../hooks/packs/folder.ts';
import { forgetPack } from '../../hooks/storage/forget.ts';
import { type Invocation, operand, type Subcommand } from '../cli/command.ts';
import { THREE_LISTS } from '../cli/help.ts';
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
  example: 'tersel list --conversations',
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
          : [`There are no packs. To make one, run: ${program} pack last`, '', THREE_LISTS],
    );
    return 0;
  },
};

export const forget: Subcommand = {
  name: 'forget',
  about: 'Delete a pack, any that were merged into it, and what was made from them',
  operands: '<pack>',
  maxOperands: 1,
  flags: {},
  example: 'tersel forget k3x9qa',
  run: (invocation) => {
    const { machine, terminal } = invocation;
    const name = operand(invocation, 0, 'an id from "tersel list"');
    const file = findPackById(machine, name);
    if (!file) throw noSuchPack(name);
    const neededBy = forgetPack(machine, file);
    terminal.report({ removed: file, neededBy }, () => [
      `Deleted ${withTilde(file, machine.home)}`,
      'Its conversation will not be packed or carried again, unless you pack it by hand.',
      ...neededBy.map(
        (one) => `Conversation ${one} was carried with this pack. It can go on, but cannot look up what was folded.`,
      ),
    ]);
    return 0;
  },
};
