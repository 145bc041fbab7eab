import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutated, pump, RUNS, unlessRefused } from '../../../scripts/testing/faults/fuzz.ts';
import { encodeFrame, FRAME, SIGNATURE } from './frames.ts';
import { openPack } from './read-pack.ts';
import { assemblePack, writeBlocks } from './write-pack.ts';

/** Packs are handled as Latin-1 text here, and stored without compression, so that an edit lands anywhere in them. */

const RECORDS = Array.from({ length: 12 }, (_, at) => ({ role: 'user', text: `message ${at}` }));
const asText = (parts) => Buffer.concat(parts).toString('latin1');
const { frames } = writeBlocks(RECORDS, Buffer.from, 80);
const WHOLE = asText(assemblePack({ id: 'p', records: RECORDS.length }, frames, Buffer.from('[]')));
const BLOCK = asText(
  encodeFrame({ kind: FRAME.records, first: 0, count: 1, payload: Buffer.from(JSON.stringify(RECORDS[0])) }),
);
const TOKENS = ['\0', '\xff', '\n', SIGNATURE, BLOCK.slice(0, 4), BLOCK.slice(0, 28), BLOCK, WHOLE];

function read(text) {
  return unlessRefused(/^p (?:is not a pack|is damaged throughout|was written by a newer)/, () => {
    const pack = openPack('p', Buffer.from(text, 'latin1'), (bytes) => bytes);
    return { records: [...pack.records()], usage: pack.usage(), damage: pack.damage };
  });
}

test('with bytes lost, added or repeated, no record is wrong or comes twice, and a loss is reported', () => {
  const property = fc.property(mutated([WHOLE], TOKENS), (text) => {
    const { records, damage } = read(text) ?? { records: [], damage: ['refused'] };
    const intact = [...RECORDS.entries()].filter(([index]) => records.some(([at]) => at === index));
    expect(records).toEqual(intact);
    if (records.length < RECORDS.length) expect(damage).not.toEqual([]);
  });
  fc.assert(property, RUNS);
});

test('long runs of any token are taken', () => {
  expect(pump(['…', `${WHOLE}…`], TOKENS, read)).toEqual([]);
});
