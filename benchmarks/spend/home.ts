import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseRecord, statOf } from '../../hooks/platform/files.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asText } from '../../hooks/values.ts';
import { runMain } from './run.ts';

/** Lays out the native transcripts that some repositories publish as a home, the way their clients store them. */

const BRANCHES = ['entire/checkpoints/v1', 'origin/entire/checkpoints/v1'];

/** These names come from someone else's files, and become parts of a path. */
const plain = (value: unknown): string => asText(value).replace(/[^A-Za-z0-9]/g, '-');

function placeOf(rows: readonly Row[]): string | undefined {
  const codex = rows.find(({ type }) => type === 'session_meta');
  if (codex) {
    const { id, timestamp } = asFields(codex.payload);
    const time = plain(timestamp).slice(0, 19);
    return join('.codex/sessions', ...time.slice(0, 10).split('-'), `rollout-${time}-${plain(id)}.jsonl`);
  }
  const messages = rows.filter(({ sessionId, cwd, message }) => sessionId && cwd && message);
  const name = `${plain(messages.at(-1)?.sessionId)}.jsonl`;
  return messages.length > 0 ? join('.claude/projects', plain(messages[0]?.cwd), name) : undefined;
}

function blobsIn(clone: string): string[] {
  const branch = BRANCHES.find((name) => spawnSync('git', ['-C', clone, 'rev-parse', '--verify', name]).status === 0);
  if (!branch) throw new Error(`${clone} has no branch ${BRANCHES[0]}. Name a clone that has it.`);
  const listing = execFileSync('git', ['-C', clone, 'ls-tree', '-r', branch], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  return [...listing.matchAll(/^\d+ blob (\w+)\t.*\/full\.jsonl$/gm)].map(([, id = '']) => id);
}

/** A conversation is published again at each commit, so the longest copy is kept. */
function save(home: string, bytes: Buffer): string | undefined {
  const lines = bytes.toString().split('\n');
  const rows = lines.map((line) => parseRecord<Row>(line) ?? {});
  const place = placeOf(rows);
  if (!place) return undefined;
  const path = join(home, place);
  if ((statOf(path)?.size ?? 0) >= bytes.length) return place;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  const last = new Date(asText(rows.findLast(({ timestamp }) => timestamp)?.timestamp) || Date.now());
  utimesSync(path, last, last);
  return place;
}

runMain(([home, ...clones]) => {
  if (!home || clones.length === 0) throw new Error('give a new folder and the clones: <home> <clone>...');
  if (existsSync(home)) throw new Error(`${home} exists already. Name a new folder.`);
  const places = new Set<string | undefined>();
  let absent = 0;
  for (const clone of clones)
    for (const id of blobsIn(clone)) {
      const env = { ...process.env, GIT_NO_LAZY_FETCH: '1' };
      const { status, stdout } = spawnSync('git', ['-C', clone, 'cat-file', 'blob', id], { env, maxBuffer: 2 ** 30 });
      if (status === 0) places.add(save(home, stdout));
      else absent++;
    }
  places.delete(undefined);
  console.log(`Wrote ${places.size} transcripts to ${home}. The clones lack the content of ${absent} files.`);
});
