import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { emptyRecord, readRecord, recordPath } from './record.ts';

const withEntry = (entry, more) =>
  JSON.stringify({
    ...emptyRecord(),
    installations: [{ client: 'a', root: '/a', version: '1', entries: [entry] }],
    ...more,
  });
const BLOCK = { kind: 'block', path: '/a/b' };

function read(content, force) {
  const box = makeSandbox();
  box.write(recordPath(box.machine), content);
  return readRecord(box.machine, force);
}

test('a record that an editor has saved as UTF-16, with a comment, is read', () => {
  expect(read(Buffer.from(`\uFEFF// mine\r\n${withEntry(BLOCK)}`, 'utf16le')).installations[0].entries).toEqual([
    BLOCK,
  ]);
});

test.each([
  ['', 'it is empty'],
  ['{"version":1,', 'line 1, column 14'],
  [withEntry({ ...BLOCK, kind: 'Block' }), 'installations[0].entries[0].kind'],
  [withEntry({ kind: 'litter', path: '' }), 'entries[0].path'],
  [withEntry({ ...BLOCK, kind: 'file', hashes: [null] }), 'entries[0].hashes[0]'],
  [withEntry(BLOCK, { originals: { '/a/b': '../other.bak' } }), 'originals'],
])('a damaged record is refused with the place, unless forced %#', (content, cause) => {
  expect(() => read(content)).toThrow(cause);
  expect(read(content, true)).toEqual(emptyRecord());
});
