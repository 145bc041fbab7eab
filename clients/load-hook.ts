import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { currentMachine, ownPath } from '../hooks/state/machine.ts';

/**
 * The entry of every hook. Compiling is much of what a short process does, so the bundles are loaded with V8's code
 * cache. The cache is only ever a short cut: missing, stale or unwritable, it changes nothing but the time.
 */

/** The build names the client's own bundle here. */
declare const FIRST_CHUNK: string;

/** The build starts each bundle with a comment of this length that holds its hash. V8 itself compares only lengths. */
const STAMP_CHARS = 18;

function readCache(path: string, stamp: string): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    return bytes.toString('latin1', 0, STAMP_CHARS) === stamp ? bytes.subarray(STAMP_CHARS) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(path: string, stamp: string, script: Script): void {
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(draft, Buffer.concat([Buffer.from(stamp), script.createCachedData()]), { mode: 0o600 });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // The next hook compiles again.
  }
}

const loaded = new Map<string, unknown>();
const writers: (() => void)[] = [];

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  if (loaded.has(name)) return loaded.get(name);
  const filename = join(__dirname, name);
  const source = readFileSync(filename, 'utf8');
  const stamp = source.slice(0, STAMP_CHARS);
  const cache = ownPath(currentMachine('.'), 'state', 'code-cache', `${name.slice(2, -3)}-${process.version}`);
  const cachedData = readCache(cache, stamp);
  const script = new Script(`(function(module,require,__dirname){${source}\n})`, { filename, cachedData });
  // Written at the end, so that it holds the functions that were compiled as they ran. A chunk that is new to the cache
  // means a new path through the chunks before it, so theirs are written again too.
  writers.push(() => writeCache(cache, stamp, script));
  if (!cachedData || script.cachedDataRejected) for (const write of writers.splice(0)) process.once('exit', write);
  const chunk = { exports: {} };
  script.runInThisContext()(chunk, load, __dirname);
  loaded.set(name, chunk.exports);
  return chunk.exports;
}

load(FIRST_CHUNK);
