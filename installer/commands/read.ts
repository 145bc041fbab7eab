import { digestOf } from '../../hooks/history/digest/digest.ts';
import { LINE, type Numbered } from '../../hooks/history/model.ts';
import { parseRange } from '../../hooks/history/pack/range.ts';
import { clip, dayOf, inFull, outline } from '../../hooks/history/text.ts';
import { mapOf, type StoredPack } from '../../hooks/packs/load.ts';
import { asText } from '../../hooks/values.ts';
import { countFlag, type Invocation, operand, type Subcommand } from '../cli/command.ts';
import { withPack } from './shared/packs.ts';

const ONE_PACK = { operands: '<pack>', maxOperands: 1, flags: {} };

function showOverview(invocation: Invocation, pack: StoredPack): void {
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
  ...ONE_PACK,
  name: 'read',
  about: "Show a pack's requests and recent messages, and whether a reply is awaited",
  flags: { limit: { about: 'How many recent messages (6)', value: '<n>' } },
  example: 'tersel read last',
  run: (invocation) => withPack(invocation, (pack) => showOverview(invocation, pack)),
};

export const map: Subcommand = {
  ...ONE_PACK,
  name: 'map',
  about: "Print a pack's map: the conversation in at most 1,500 tokens",
  example: 'tersel map last',
  run: (invocation) =>
    withPack(invocation, (pack) => {
      const text = mapOf(pack);
      invocation.terminal.report({ id: pack.id, map: text }, () => [text]);
    }),
};

export const range: Subcommand = {
  ...ONE_PACK,
  name: 'range',
  about: 'Print records of a pack in full, counting from 0',
  operands: '<pack> <a-b>',
  maxOperands: 2,
  example: 'tersel range last 12-20',
  run: (invocation) =>
    withPack(invocation, (pack) => {
      const records = [...pack.records(...parseRange(operand(invocation, 1, 'a range, such as 12-20'), pack.count))];
      const data = records.map(([index, entry]) => ({ ...entry, index }));
      invocation.terminal.report(data, () => [records.map(inFull).join('\n\n')]);
    }),
};

export const unpack: Subcommand = {
  ...ONE_PACK,
  name: 'unpack',
  about: 'Print a pack in the neutral format: a record a line, or an array with --json',
  example: 'tersel unpack last > conversation.jsonl',
  run: (invocation) =>
    withPack(invocation, (pack) => {
      const { terminal, has } = invocation;
      const asArray = has('json');
      let written = 0;
      if (asArray) terminal.print('[');
      for (const [, entry] of pack.records())
        terminal.print((asArray && written++ > 0 ? ',' : '') + (entry[LINE] ?? JSON.stringify(entry)));
      if (asArray) terminal.print(']');
    }),
};
