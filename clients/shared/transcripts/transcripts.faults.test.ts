import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOf } from '../../../hooks/history/digest/digest.ts';
import { renderMap } from '../../../hooks/history/digest/map.ts';
import { numbered } from '../../../hooks/history/model.ts';
import { parseQuery } from '../../../hooks/history/search/match.ts';
import { searchEntries } from '../../../hooks/history/search/search.ts';
import { inFull } from '../../../hooks/history/text.ts';
import { mutated, pump, RUNS, unlessRefused } from '../../../scripts/testing/faults/fuzz.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { openTranscript } from './open.ts';

const SAMPLES = [
  ...['claude', 'codex', 'copilot-cli', 'gemini', 'pi'].map((id) => `${id}/fixtures/transcript.jsonl`),
  'opencode/fixtures/transcript.export.json',
].map((path) => readFileSync(`clients/${path}`, 'utf8'));
const FEW = { ...RUNS, numRuns: RUNS.numRuns / 3 };

/** All that is done with a transcript's records: the map, a search, and printing them. */
function reader() {
  const box = makeSandbox();
  return (text) =>
    unlessRefused(/has no line that is a message|is empty/, () => {
      const records = [...numbered(openTranscript(box.machine, box.write('chat.jsonl', text)).records)];
      const map = renderMap({ id: 'p', project: '', trimmed: 0 }, digestOf(records));
      return [
        map,
        searchEntries(
          records.map(([, entry]) => entry),
          parseQuery('error a'),
          3,
        ),
        records.map(inFull),
      ];
    });
}

test('torn and garbled transcripts are read or refused', () => {
  const read = reader();
  const tokens = [...'{}[]",\\\n\r\0', '\\ud800', 'null'];
  fc.assert(
    fc.property(mutated(SAMPLES, tokens), (text) => void read(text)),
    FEW,
  );
});

test('a value of another type, in any field, does not stop a transcript', () => {
  const read = reader();
  const odd = fc.constantFrom(null, 7, -1e99, '', '__proto__', true, [], [null], [[]], {}, { toString: 1 });
  const retyped = fc.tuple(fc.constantFrom(...SAMPLES), fc.noBias(fc.nat()), odd).map(([sample, pick, value]) => {
    const rows = (sample.startsWith('{\n') ? [sample] : sample.trim().split('\n')).map((line) => JSON.parse(line));
    const keys = [...new Set(JSON.stringify(rows).match(/(?<=")\w+(?=":)/g))];
    return {
      rows,
      key: keys[pick % keys.length],
      value,
      [fc.toStringMethod]: () => `${sample.slice(0, 60)} ${keys[pick % keys.length]}: ${JSON.stringify(value)}`,
    };
  });
  const property = fc.property(retyped, ({ rows, key, value }) => {
    read(rows.map((row) => JSON.stringify(row, (name, old) => (name === key ? value : old))).join('\n'));
  });
  fc.assert(property, FEW);
});

test('long runs of any token are taken, between records and inside them', () => {
  const read = reader();
  const record = '{"role":"user","text":"a"}';
  const between = pump(['…', `[…${record}]`], [' ', '\n', '\r', '[', `${record}\n`, `${record},`], read);
  const frames = [
    '{"role":"user","text":"…"}',
    '{"role":"tool","tool":"Bash","input":{"command":"…"},"output":""}',
    '{"role":"tool","tool":"Bash","input":{"command":"npm test"},"error":true,"output":"…"}',
  ];
  const tokens = [...' a1.</', '\\n', '\\u00e9', '```', '[tersel: ', '<system-reminder>', 'do not ', 'error ', '&& '];
  expect([...between, ...pump(frames, tokens, read)]).toEqual([]);
});
