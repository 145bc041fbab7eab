/** Packs every neutral transcript in a folder and prints the figures of benchmarks/README.md. Needs a build. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { openTranscript } from '../clients/shared/transcripts/open.ts';
import { renderMemory, renderWorkingState } from '../hooks/history/digest/map.ts';
import { parseQuery } from '../hooks/history/search/match.ts';
import { loadPack, mapOf } from '../hooks/packs/load.ts';
import { savePack } from '../hooks/packs/save.ts';
import type { Machine } from '../hooks/platform/machine.ts';

const folder = process.argv[2];
if (!folder) throw new Error('Usage: npx tsx benchmarks/history.ts <folder of neutral transcripts>');
const home = mkdtempSync(join(tmpdir(), 'tersel-'));
const machine: Machine = { env: { HOME: home }, platform: process.platform, home, cwd: home };
const totals = { transcripts: 0, lossless: 0, facts: 0, found: 0, largeBytes: 0, largePacked: 0 };
const longest = { map: 0, workingState: 0, memory: 0 };
let largest = { size: 0, id: '' };

function holds(value: unknown, fact: string): boolean {
  if (typeof value === 'string') return value.includes(fact);
  return typeof value === 'object' && value !== null && Object.values(value).some((inner) => holds(inner, fact));
}

function medianMs(args: string[]): number {
  const times = Array.from({ length: 11 }, () => {
    const start = performance.now();
    spawnSync(process.execPath, args, { env: machine.env, cwd: home });
    return performance.now() - start;
  });
  return Math.round(times.sort((a, b) => a - b)[5] ?? 0);
}

try {
  for (const path of readdirSync(folder).flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : []))) {
    const { size } = statSync(path);
    const isLarge = size > 500_000;
    const saved = savePack(machine, openTranscript(machine, path), { automatic: !isLarge });
    const pack = loadPack(saved.file);
    const records = [...pack.records()];
    const written = readFileSync(path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    totals.transcripts++;
    totals.lossless += Number(
      isDeepStrictEqual(
        records.map(([, entry]) => entry),
        written,
      ),
    );
    for (const fact of written.flatMap(({ used }) => used ?? [])) {
      totals.facts++;
      const hits = pack.search(parseQuery(fact), 5).map(({ index }) => ({ ...written[index], used: undefined }));
      totals.found += Number(holds(hits, fact));
    }
    const texts = {
      workingState: renderWorkingState(saved.header, saved.digest),
      map: mapOf(pack),
      memory: renderMemory(saved.header, saved.digest),
    };
    for (const key of ['map', 'workingState', 'memory'] as const)
      longest[key] = Math.max(longest[key], countTokens(texts[key], { disallowedSpecial: new Set() }));
    totals.largeBytes += isLarge ? size : 0;
    totals.largePacked += isLarge ? saved.bytes : 0;
    if (size > largest.size) largest = { size, id: saved.header.id };
  }
  const searchMs = medianMs([resolve('dist/tersel.js'), 'search', largest.id, 'test failed error']);
  const speed = { transcriptBytes: largest.size, searchMs, nodeMs: medianMs(['-e', '0']) };
  console.log(JSON.stringify({ ...totals, ratio: totals.largeBytes / totals.largePacked, longest, speed }, null, 2));
} finally {
  rmSync(home, { recursive: true, force: true });
}
