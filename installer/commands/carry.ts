import { resolveTranscript } from '../../clients/shared/transcripts/find.ts';
import { renderCarry } from '../../hooks/history/carry/text.ts';
import { findObjection } from '../../hooks/levers/carry/policy.ts';
import { withEarlierRecords } from '../../hooks/packs/continuation.ts';
import { historyPath } from '../../hooks/storage/history-file.ts';
import { operand, type Subcommand } from '../cli/command.ts';
import { grouped, warn } from '../cli/terminal.ts';
import { warnOfSkippedLines } from './shared/packs.ts';

/** A preview makes no pack, so it has no id of its own. */
const PREVIEW_ID = 'preview';

export const carry: Subcommand = {
  name: 'carry',
  about: 'Show what a carry would leave of a conversation, and change nothing',
  operands: '<id|last|longest|file>',
  maxOperands: 1,
  flags: {},
  example: 'tersel carry last',
  run: (invocation) => {
    const { machine, terminal } = invocation;
    const name = operand(invocation, 0, 'a conversation: its id, "last", "longest" or a transcript file');
    const transcript = withEarlierRecords(machine, resolveTranscript(machine, name, warn));
    const entries = [...transcript.records];
    if (entries.length === 0) throw new Error(`${name} has no messages yet, so there is nothing to carry.`);
    warnOfSkippedLines(name, transcript);
    const carried = renderCarry(entries, {
      id: PREVIEW_ID,
      project: transcript.cwd ?? '',
      historyFile: historyPath(machine, PREVIEW_ID),
    });
    const objection = findObjection(carried);
    terminal.report({ ...carried, objection }, () => [
      carried.text,
      '',
      `About ${grouped(carried.tokensBefore)} tokens of history would become ${grouped(carried.tokensAfter)}. Nothing was changed.`,
      ...(objection ? [`In the client tersel would keep the history, because ${objection}.`] : []),
    ]);
    return 0;
  },
};
