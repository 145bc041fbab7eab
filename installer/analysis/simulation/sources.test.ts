import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { readRecordings } from './sources.ts';

test.each(['claude-fork', 'codex-fork'])('%s: the requests that a fork copied count once, in either order', (name) => {
  const folder = resolve('clients/shared/transcripts/fixtures', name);
  const count = (...files) => {
    const wanted = { names: files.map((file) => `${folder}/${file}.jsonl`), limit: 9, warn: expect.fail };
    const recordings = [...readRecordings(makeSandbox().machine, wanted)];
    return recordings.map(({ steps }) => steps.flatMap(({ requests }) => requests).length);
  };
  expect(count('parent', 'child')).toEqual([2, 1]);
  expect(count('child', 'parent')).toEqual([3]);
  expect(count('child')).toEqual([3]);
});
