import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { compress } from '../hooks/compress/compress.ts';
import { groupBy } from '../hooks/compress/reducer.ts';

/** Gives source and configuration files to the compressor as the output of an unknown command, and lists those that it changes. */

const ENDINGS =
  /^\.(?:[cm]?js|ts|py|[ch]|hpp|p[lm]|sh|rs|go|rb|php|java|sql|tcl|vim|cmake|m4|css|xml|html|md|ya?ml|toml|ini|cfg|conf)$/;
const FILES_PER_ENDING = 50;
const MIN_BYTES = 1000;
const MAX_BYTES = 200_000;

function findFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return findFiles(path);
    const size = entry.isFile() && ENDINGS.test(extname(path)) ? statSync(path).size : 0;
    return size >= MIN_BYTES && size <= MAX_BYTES ? path : [];
  });
}

function takeEvenly(paths: string[]): string[] {
  const step = Math.ceil(paths.length / FILES_PER_ENDING);
  return paths.sort().filter((_, at) => at % step === 0);
}

const folders = process.argv.length > 2 ? process.argv.slice(2) : ['node_modules'];
const byEnding = groupBy(folders.flatMap(findFiles), extname);
const paths = [...byEnding.values()].flatMap(takeEvenly);
const changes = paths.flatMap((path) => {
  const output = readFileSync(path, 'utf8');
  const outcome = compress({ kind: 'shell', toolName: 'Bash', command: './show', output }, { savedAt: 'original.txt' });
  return outcome.action === 'replace' ? { path, dropped: outcome.dropped } : [];
});
for (const { path, dropped } of changes) console.log(`${path}: ${dropped.join(', ') || 'no marker'}`);
const unmarked = changes.filter(({ dropped }) => dropped.length === 0).length;
console.log(`${paths.length} files of ${byEnding.size} kinds: ${changes.length} changed, ${unmarked} without a marker`);
