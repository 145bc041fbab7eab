import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { hashText } from '../compress/hash.ts';
import { contextKey, ledgerPath, recordInLedger } from '../ledger/ledger.ts';
import { defaultSettings } from '../settings/load.ts';
import { costOf } from './lever.ts';
import { dollarsSavedIn } from './totals.ts';

const CHECKPOINT = '.local/state/tersel/ledger-totals.json';
/** At these prices a token that is kept out of the history is worth a dollar. */
const SETTINGS = { ...defaultSettings(), 'prices.input': 1e6, 'prices.cacheWrite': 1, 'prices.cacheRead': 0 };

function open() {
  const box = makeSandbox();
  const { machine } = box;
  const conversation = { machine, client: 'pi', id: 's' };
  const save = (times, tokensBefore = 30, id = 's') => {
    const record = { event: 'replace', charsBefore: 9, charsAfter: 8, tokensBefore, tokensAfter: 20 };
    for (let at = 0; at < times; at++) recordInLedger({ ...conversation, id }, record);
  };
  const total = (id = 's') => dollarsSavedIn(machine, contextKey('pi', id), SETTINGS);
  return { box, conversation, save, total, path: ledgerPath(machine) };
}

test('the total is net, and what a checkpoint covers is not read again', () => {
  const { conversation, save, total, path } = open();
  expect(total()).toBe(0);
  save(200);
  save(100, 21, 'other');
  expect([total(), total('other')]).toEqual([2000, 100]);
  writeFileSync(path, readFileSync(path).fill(' ', 0, 10_000));
  recordInLedger(conversation, { ...costOf('rules', ''), tokensAfter: 500 });
  expect([total(), total('other')]).toEqual([1500, 100]);
});

test('a checkpoint gives the same dollars as the whole ledger, also after a change of model', () => {
  const { box, conversation, save } = open();
  const total = (model) => dollarsSavedIn(box.machine, contextKey('pi', 's'), defaultSettings(), { model });
  save(100);
  total();
  recordInLedger(conversation, { ...costOf('reminder', 'Be brief.'), time: Date.now() + 5000 });
  const resumed = [total(), total('claude-opus-4-6')];
  rmSync(join(box.home, CHECKPOINT));
  expect([total('claude-opus-4-6'), total()].reverse()).toEqual(resumed);
});

test('a checkpoint with totals in tokens still opens, and the ledger is added up in dollars', () => {
  const { box, save, total, path } = open();
  save(200);
  const bytes = readFileSync(path);
  const seam = hashText(bytes.toString('latin1', bytes.length - 512));
  const totals = { calls: 7, netTokensSaved: 70 };
  const conversations = [[contextKey('pi', 's'), totals]];
  box.write(CHECKPOINT, JSON.stringify({ version: 1, end: bytes.length, seam, ...totals, conversations }));
  save(100);
  expect([total(), total()]).toEqual([3000, 3000]);
});

test('a line that is still being written is counted once it is whole', () => {
  const { save, total, path } = open();
  save(200);
  const [line] = readFileSync(path, 'utf8').split('\n');
  const totals = [line.slice(0, 40), line.slice(40), '\n'].map((piece) => {
    appendFileSync(path, piece);
    return total();
  });
  expect(totals).toEqual([2000, 2010, 2010]);
});

test('a ledger that was started afresh, or a damaged checkpoint, is added up again', () => {
  const { box, save, total, path } = open();
  save(200);
  total();
  rmSync(path);
  expect(total()).toBe(0);
  save(500, 21);
  expect(total()).toBe(500);
  box.write(CHECKPOINT, '{"version":2,"checkpoints":[null,{"end":"x"},{"end":9,"savings":[7]}]}');
  expect(total()).toBe(500);
});
