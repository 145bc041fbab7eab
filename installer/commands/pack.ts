import { rmSync } from 'node:fs';
import { resolveTranscript } from '../../clients/shared/transcripts/find.ts';
import { digestOf } from '../../hooks/history/digest/digest.ts';
import { renderMap } from '../../hooks/history/digest/map.ts';
import { numbered } from '../../hooks/history/model.ts';
import { withEarlierRecords } from '../../hooks/packs/continuation.ts';
import { forgottenMark } from '../../hooks/packs/folder.ts';
import { type Saved, savePack } from '../../hooks/packs/save.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { operand, type Subcommand } from '../cli/command.ts';
import { grouped, warn, withTilde } from '../cli/terminal.ts';
import { isVetoed, showProgress, warnOfSkippedLines } from './shared/packs.ts';

export function packByHand(machine: Machine, name: string, trim = false): Saved & { skippedLines: number } {
  const transcript = withEarlierRecords(machine, resolveTranscript(machine, name, warn));
  const saved = savePack(machine, transcript, { trim, progress: showProgress() });
  rmSync(forgottenMark({ machine, client: transcript.client, id: transcript.id }), { force: true });
  warnOfSkippedLines(name, transcript);
  return { ...saved, skippedLines: transcript.skipped.length };
}

function preview(machine: Machine, name: string): string[] {
  const digest = digestOf(numbered(resolveTranscript(machine, name).records));
  return [renderMap({ id: 'new', project: '', trimmed: 0 }, digest)];
}

export const pack: Subcommand = {
  name: 'pack',
  about: 'Store a conversation as a small, searchable pack',
  operands: '<id|last|longest|file>',
  maxOperands: 1,
  flags: { trim: { about: 'Cut the middle of large tool outputs' } },
  example: 'tersel pack last',
  run: (invocation) => {
    const { machine, terminal, has, program } = invocation;
    const name = operand(invocation, 0, 'a conversation: its id, "last", "longest" or a transcript file');
    const vetoed = has('trim') && isVetoed(machine, 'trim', () => preview(machine, name));
    if (vetoed) warn('the judge vetoed the trim, so everything is kept.');
    const { header, file, bytes, skippedLines } = packByHand(machine, name, has('trim') && !vetoed);
    const { id, client, conversation, project, records, trimmed } = header;
    terminal.report({ id, file, bytes, client, conversation, project, records, trimmed, skippedLines }, () => [
      `Pack ${id}: ${grouped(records)} records of ${client} conversation ${conversation}, in ${grouped(bytes)} bytes.`,
      ...(trimmed ? [`Large outputs whose middle was trimmed: ${trimmed}.`] : []),
      withTilde(file, machine.home),
      `Next: ${program} map ${id}, or ${program} search ${id} "query"`,
    ]);
    return 0;
  },
};
