import { existsSync, statSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loggedRequests } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { describePack, expirePacks } from './folder.ts';
import { loadPack } from './load.ts';
import { savePack } from './save.ts';

const talk = (id, ...texts) => ({
  ...{ client: 'neutral', id, time: Date.UTC(2030, 0, 2), ...loggedRequests([[10, 2, 5]]), skipped: [] },
  records: texts.map((text, at) => ({ role: at % 2 ? 'assistant' : 'user', text })),
});

test('a conversation keeps its id as it grows, and a different history never replaces it', () => {
  const { machine } = makeSandbox();
  const first = savePack(machine, talk('c', 'one'));
  expect(savePack(machine, talk('c', 'one', 'two')).header.id).toBe(first.header.id);
  expect(savePack(machine, talk('c', 'one')).header.id).not.toBe(first.header.id);
  expect(loadPack(first.file).count).toBe(2);
  expect(loadPack(first.file).usage()).toEqual([[10, 2, 5]]);
  expect(statSync(first.file).mode & 0o777).toBe(0o600);
});

test('automatic packs expire, and one made by hand stays even after a hook has extended it', () => {
  const { machine } = makeSandbox();
  const automatic = savePack(machine, talk('a', 'one'), { automatic: true });
  const byHand = savePack(machine, talk('b', 'one'));
  savePack(machine, talk('b', 'one', 'two'), { automatic: true });
  onTestFinished(() => void vi.useRealTimers());
  const existAfter = (days) => {
    vi.setSystemTime(Date.now() + days * 86_400_000);
    expirePacks(machine, 30);
    return [automatic.file, byHand.file].map(existsSync);
  };
  expect(existAfter(29)).toEqual([true, true]);
  expect(existAfter(2)).toEqual([false, true]);
});

test('a merge of thousands of packs is listed with all its sources', () => {
  const { machine } = makeSandbox();
  const { header } = savePack(machine, talk('c', 'one'));
  const sources = Array.from({ length: 5000 }, (_, at) => ({ ...header, id: String(100_000 + at) }));
  const { file } = savePack(machine, talk('joined', 'one'), { sources });
  expect(describePack(file).header.sources).toHaveLength(5000);
});

test('a transcript that fails half way leaves the earlier pack as it was', () => {
  const { machine, snapshot } = makeSandbox();
  savePack(machine, talk('c', 'one'));
  const before = snapshot();
  function* records() {
    yield* talk('c', 'one', 'two').records;
    throw new Error('read failed');
  }
  expect(() => savePack(machine, { ...talk('c'), records: records() })).toThrow('read failed');
  expect(snapshot()).toEqual(before);
});
