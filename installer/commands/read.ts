import { digestOf } from '../../hooks/history/digest/digest.ts';
import { LINE, type Numbered } from '../../hooks/history/model.ts';
import { parseRange } from '../../hooks/history/pack/range.ts';
import { clip, dayOf, inFull, outline } from '../../hooks/history/text.ts';
import { type History, mapOf } from '../../hooks/packs/load.ts';
import { asText } from '../../hooks/values.ts';
import { countFlag, type Invocation, operand, type Subcommand } from '../cli/command.ts';
import { withHistory } from './shared/packs.ts';

const ONE_CONVERSATION = { operands: '<conversation>', maxOperands: 1, flags: {} };

function showOverview(invocation: Invocation, pack: History): void {
  const limit = countFlag(invocation, 'limit', 6);
  const recent: Numbered[] = [];
  function* noting(): Generator<Numbered> {
    for (const record of pack.records()) {
      if (asText(record[1].text) && recent.push(record) > limit) recent.shift();
      yield record;
    }
  }
  const { asked, awaitingReply } = digestOf(noting());
  const { id, file, header, count, damage } = pack;
  const prompts = asked.map(({ index, text }) => ({ index, text: clip(text, 100) }));
  const messages = recent.map(([index, { role, text }]) => ({ index, role, text }));
  const data = { ...header, id, file, records: count, index: prompts, recent: messages, awaitingReply, damage };
  invocation.terminal.report(data, () => [
    `Pack ${id}: ${count} records${header ? `, ${header.client}, ${dayOf(header.time)}` : ''}`,
    ...(header?.trimmed ? [`Large outputs whose middle was trimmed: ${header.trimmed}.`] : []),
    'Requests:',
    ...prompts.map(({ index, text }) => `#${index} ${text}`),
    'Recent messages:',
    ...recent.map((record) => outline(record, 600)),
    awaitingReply ? 'A reply from the assistant is awaited.' : 'No reply is awaited.',
  ]);
}

export const read: Subcommand = {
  ...ONE_CONVERSATION,
  name: 'read',
  about: "Show a conversation's requests and recent messages, and whether a reply is awaited",
  flags: { limit: { about: 'How many recent messages (6)', value: '<n>' } },
  example: 'tersel read last',
  run: (invocation) => withHistory(invocation, (pack) => showOverview(invocation, pack)),
};

export const map: Subcommand = {
  ...ONE_CONVERSATION,
  name: 'map',
  about: 'Sum up a conversation in at most 1,500 tokens',
  example: 'tersel map last',
  run: (invocation) =>
    withHistory(invocation, (pack) => {
      const text = mapOf(pack);
      invocation.terminal.report({ id: pack.id, map: text }, () => [text]);
    }),
};

export const range: Subcommand = {
  ...ONE_CONVERSATION,
  name: 'range',
  about: 'Print records of a conversation in full, counting from 0',
  operands: '<conversation> <a-b>',
  maxOperands: 2,
  example: 'tersel range last 12-20',
  run: (invocation) =>
    withHistory(invocation, (pack) => {
      const records = [...pack.records(...parseRange(operand(invocation, 1, 'a range, such as 12-20'), pack.count))];
      const data = records.map(([index, entry]) => ({ ...entry, index }));
      invocation.terminal.report(data, () => [records.map(inFull).join('\n\n')]);
    }),
};

export const unpack: Subcommand = {
  ...ONE_CONVERSATION,
  name: 'unpack',
  about: 'Print a conversation in the neutral format: a record a line, or an array with --json',
  example: 'tersel unpack last > conversation.jsonl',
  run: (invocation) =>
    withHistory(invocation, (pack) => {
      const { terminal, has } = invocation;
      const asArray = has('json');
      let written = 0;
      if (asArray) terminal.print('[');
      for (const [, entry] of pack.records())
        terminal.print((asArray && written++ > 0 ? ',' : '') + (entry[LINE] ?? JSON.stringify(entry)));
      if (asArray) terminal.print(']');
    }),
};
