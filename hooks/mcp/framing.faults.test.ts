import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutated, pump, RUNS } from '../../scripts/testing/faults/fuzz.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { splitLines } from './lines.ts';
import { noteRequest, rewriteResponse } from './proxy.ts';
import { serve } from './server.ts';

const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"original","arguments":{"id":"é"}}}';
const RESULT = '{"id":1,"result":{"content":[{"type":"text","text":"é"},null]},"n":12345678901234567890}';
const TOKENS = [...'{}[]",:\n\r\0\uFEFF', 'null', '1', '"id":{},', '"params":[],', '"name":{"toString":1},'];
const DEEP = `${'['.repeat(1e5)}${']'.repeat(1e5)}`;

async function* inChunks(text, size) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function stillServes(machine, text, size) {
  const lines = [];
  const input = inChunks(`${text}\n{"id":"last","method":"ping"}`, size);
  await serve({ machine, current: () => undefined }, '1', input, (line) => lines.push(line));
  for (const line of lines) expect(line).toMatch(/^\[?\{"jsonrpc":"2\.0","id":[^\n]*\n$/);
  expect(lines).toContain('{"jsonrpc":"2.0","id":"last","result":{}}\n');
}

async function passesThrough(machine, text, size) {
  const calls = new Map();
  const passed = [];
  for await (const line of splitLines(inChunks(text, size))) {
    noteRequest(calls, line);
    passed.push(await rewriteResponse(machine, calls, line));
  }
  expect(Buffer.concat(passed).toString() === text).toBe(true);
}

test.each([
  ['the server goes on', stillServes],
  ['the proxy passes it on', passesThrough],
])('whatever comes, and in whatever chunks, %s', async (_, check) => {
  const { machine } = makeSandbox();
  const streams = mutated([`${CALL}\n${RESULT}\n`, `[${CALL},1,[]]\r\n`], TOKENS);
  await fc.assert(
    fc.asyncProperty(streams, fc.integer({ min: 1, max: 99 }), (text, size) => check(machine, text, size)),
    RUNS,
  );
  const nested = [CALL.replace('"é"', DEEP), CALL.replace('"original"', DEEP), CALL, RESULT.replace('null', DEEP)];
  await check(machine, nested.join('\n'), 64);
});

test('long runs of any token in a request are taken', () => {
  expect(pump([CALL.replace('"é"', '…')], TOKENS, (text) => noteRequest(new Map(), Buffer.from(text)))).toEqual([]);
});
