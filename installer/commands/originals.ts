import { listOriginals } from '../../hooks/storage/spill.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { columns, grouped, withTilde } from '../cli/terminal.ts';

function run({ machine, terminal }: Invocation): number {
  const saved = listOriginals(machine).filter(({ expired }) => !expired);
  const rows = saved.map(({ id, time, bytes, path }) => [
    id,
    new Date(time).toISOString().slice(0, 16).replace('T', ' '),
    grouped(bytes),
    withTilde(path, machine.home),
  ]);
  terminal.report(
    saved.map(({ id, path, bytes, time }) => ({ id, path, bytes, time: new Date(time).toISOString() })),
    () => (rows.length > 0 ? columns([['ID', 'SAVED (UTC)', 'BYTES', 'FILE'], ...rows]) : ['No original is saved.']),
  );
  return 0;
}

export const originals: Subcommand = {
  name: 'originals',
  aliases: ['ls'],
  about: 'List the saved originals of shortened tool outputs, newest first',
  flags: {},
  example: 'tersel originals',
  run,
};
