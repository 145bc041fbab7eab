import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

test('the total is net, and what lies before the conversation is not read again', () => {
  const { conversation, save, total, path } = open();
  expect(total()).toBe(0);
  save(200, 30, 'older');
  expect([total(), total('older')]).toEqual([0, 2000]);
  save(200);
  recordInLedger(conversation, { ...costOf('rules', ''), tokensAfter: 500 });
  expect(total()).toBe(1500);
  writeFileSync(path, readFileSync(path, 'utf8').replace(contextKey('pi', 'older'), contextKey('pi', 's')));
  expect(total()).toBe(1500);
});

test('a checkpoint with totals in tokens is still used, and its conversations are added up in dollars', () => {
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
  save(200, 30, 'older');
  total();
  save(200);
  total();
  rmSync(path);
  expect(total()).toBe(0);
  save(500, 21);
  expect(total()).toBe(500);
  box.write(CHECKPOINT, '{"version":1,"end":"x"}');
  expect(total()).toBe(500);
});
