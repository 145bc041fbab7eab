import { listOriginals } from '../../hooks/storage/spill.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { THREE_LISTS } from '../cli/help.ts';
import { columns, grouped, withTilde } from '../cli/terminal.ts';

function run({ machine, terminal }: Invocation): number {
  const originals = listOriginals(machine).filter(({ expired }) => !expired);
  const rows = originals.map(({ id, time, bytes, path }) => [
    id,
    new Date(time).toISOString().slice(0, 16).replace('T', ' '),
    grouped(bytes),
    withTilde(path, machine.home),
  ]);
  terminal.report(
    originals.map(({ id, path, bytes, time }) => ({ id, path, bytes, time: new Date(time).toISOString() })),
    () =>
      rows.length > 0
        ? columns([['ID', 'SAVED (UTC)', 'BYTES', 'FILE'], ...rows])
        : ['No original is saved.', '', THREE_LISTS],
  );
  return 0;
}

export const ls: Subcommand = {
  name: 'ls',
  aliases: ['originals'],
  about: 'List the saved originals of shortened tool outputs, newest first',
  note: THREE_LISTS,
  flags: {},
  example: 'tersel originals',
  run,
};
