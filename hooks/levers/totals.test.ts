import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { hashText } from '../compress/hash.ts';
import { contextKey, ledgerPath, recordInLedger } from '../ledger/ledger.ts';
import { costOf } from './lever.ts';
import { ledgerTotals } from './totals.ts';

function open() {
  const box = makeSandbox();
  const { machine } = box;
  const conversation = { machine, client: 'pi', id: 's' };
  const save = (times, tokensBefore = 30) => {
    for (let at = 0; at < times; at++)
      recordInLedger(conversation, { event: 'replace', charsBefore: 9, charsAfter: 8, tokensBefore, tokensAfter: 20 });
  };
  return { box, machine, conversation, save, path: ledgerPath(machine) };
}

test('totals are net, and what a checkpoint covers is not read again', () => {
  const { machine, conversation, save, path } = open();
  expect(ledgerTotals(machine)).toEqual({ calls: 0, netTokensSaved: 0 });
  save(200);
  expect(ledgerTotals(machine)).toEqual({ calls: 200, netTokensSaved: 2000 });
  writeFileSync(path, readFileSync(path).fill(' ', 0, 10_000));
  recordInLedger(conversation, { ...costOf('rules', ''), tokensAfter: 500 });
  recordInLedger({ ...conversation, id: 'other' }, { ...costOf('rules', ''), tokensAfter: 300 });
  expect(ledgerTotals(machine)).toEqual({ calls: 200, netTokensSaved: 1200 });
  expect(ledgerTotals(machine, contextKey('pi', 's'))).toEqual({ calls: 200, netTokensSaved: 1500 });
});

test('a checkpoint of the first release is still used, and a carry is added to it', () => {
  const { box, machine, conversation, save, path } = open();
  save(200);
  const bytes = readFileSync(path);
  const seam = hashText(bytes.toString('latin1', bytes.length - 512));
  const checkpoint = { version: 1, end: bytes.length, seam, calls: 7, netTokensSaved: 70 };
  box.write('.local/state/tersel/ledger-totals.json', JSON.stringify(checkpoint));
  const sizes = { charsBefore: 0, charsAfter: 0, tokensBefore: 9000, tokensAfter: 2000 };
  recordInLedger(conversation, { event: 'carry', ...sizes, tokensKept: 500 });
  recordInLedger(conversation, { event: 'carried', ...sizes, requests: 1 });
  expect(ledgerTotals(machine)).toEqual({ calls: 7, netTokensSaved: 70 + 7000 - 1500 });
});

test('a line that is still being written is counted once it is whole', () => {
  const { machine, save, path } = open();
  save(200);
  const [line] = readFileSync(path, 'utf8').split('\n');
  const counts = [line.slice(0, 40), line.slice(40), '\n'].map((piece) => {
    appendFileSync(path, piece);
    return ledgerTotals(machine).calls;
  });
  expect(counts).toEqual([200, 201, 201]);
});

test('a ledger that was started afresh, or a damaged checkpoint, is added up again', () => {
  const { box, machine, save, path } = open();
  save(200);
  ledgerTotals(machine);
  rmSync(path);
  expect(ledgerTotals(machine).calls).toBe(0);
  save(300, 21);
  expect(ledgerTotals(machine)).toEqual({ calls: 300, netTokensSaved: 300 });
  box.write('.local/state/tersel/ledger-totals.json', '{"version":1,"end":"x"}');
  expect(ledgerTotals(machine).calls).toBe(300);
});
