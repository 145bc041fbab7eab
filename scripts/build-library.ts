import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { readBuiltInFilters } from './bundle-filters.ts';

/** What the package exports, with its types, and the filters with their examples for `tersel verify`. */

const ENTRY = 'hooks/compress/index.ts';

for (const [format, outfile] of [
  ['cjs', 'dist/lib/index.js'],
  ['esm', 'dist/lib/index.mjs'],
] as const) {
  buildSync({
    entryPoints: [ENTRY],
    bundle: true,
    platform: 'neutral',
    target: 'node18',
    format,
    outfile,
    logLevel: 'warning',
  });
}
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'scripts/tsconfig.library.json'], {
  stdio: 'inherit',
});
writeFileSync('dist/filters.json', JSON.stringify(readBuiltInFilters()));
