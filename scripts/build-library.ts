import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { readBuiltInFilters } from './bundle-filters.ts';
import { COMMON_JS } from './chunks.ts';

/** What the package exports, with its types, and the filters with their examples for `tersel verify`. */

const ENTRY = 'hooks/compress/index.ts';

// For Node, esbuild lists the exports in the form by which an ES module can import them from CommonJS.
buildSync({ ...COMMON_JS, entryPoints: [ENTRY], outfile: 'dist/lib/index.js', minify: true });
writeFileSync('dist/lib/index.mjs', "export * from './index.js';\n");
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'scripts/tsconfig.library.json'], {
  stdio: 'inherit',
});
writeFileSync('dist/filters.json', JSON.stringify(readBuiltInFilters()));
