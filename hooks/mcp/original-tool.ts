import { parseRange } from '../history/pack/range.ts';
import { recordInLedger } from '../ledger/ledger.ts';
import { costOf } from '../levers/lever.ts';
import { attempt } from '../platform/error-log.ts';
import { readBytes } from '../platform/files.ts';
import { listOriginals } from '../storage/spill.ts';
import { mcpConversation } from './shrink-text.ts';
import { type Input, page, STRING, type Tool, textIn } from './tool.ts';

function select(text: string, input: Input): string {
  const query = textIn(input, 'query').toLowerCase();
  const range = textIn(input, 'lines');
  if (!query && !range) return text;
  const lines = text.split('\n');
  const [first, last] = parseRange(range || '1-', lines.length + 1);
  const chosen = lines.flatMap((line, at) => {
    if (at + 1 < first || at + 1 > last || !line.toLowerCase().includes(query)) return [];
    return query ? `${at + 1}: ${line}` : line;
  });
  return chosen.length > 0 ? chosen.join('\n') : 'No line matches.';
}

export const originalTool: Tool = {
  name: 'original',
  description: 'Read output that tersel cut. id: from the marker. Narrow by query or lines (a-b).',
  inputSchema: {
    type: 'object',
    properties: { id: STRING, query: STRING, lines: STRING, offset: { type: 'number' } },
    required: ['id'],
  },
  run: ({ machine }, input) => {
    // A marker can be imitated, so a path is never opened: its digits are looked up among the files that tersel saved.
    const id = /(?:^|[\\/])(\d{9})(?:\.txt)?$/.exec(textIn(input, 'id').trim())?.[1];
    const original = listOriginals(machine).find((one) => one.id === id);
    const text = original && readBytes(original.path)?.toString();
    if (text === undefined) throw new Error('No saved original has that id. Give the nine digits in the marker.');
    if (original?.expired) return text;
    const answer = page(select(text, input), input);
    const conversation = mcpConversation(machine);
    attempt(conversation, () => recordInLedger(conversation, { ...costOf('reread', answer), original: id }));
    return answer;
  },
};
