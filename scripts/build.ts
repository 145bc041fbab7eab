import { chmodSync, copyFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { CLIENTS } from '../clients/registry.ts';
import { writeNativeFiles } from './generated/native.ts';

/** Leaves an import open, to be answered at run time by a file beside the bundle. */
function leaveOpen(filter: RegExp, path: string): Plugin {
  return { name: `open ${path}`, setup: (bundler) => bundler.onResolve({ filter }, () => ({ path, external: true })) };
}

const shared: BuildOptions = { bundle: true, outdir: 'dist', target: 'node18', logLevel: 'warning' };

/** CommonJS, because Node starts it sooner than an ES module. A dynamic import becomes a lazy `require`. */
const commonJs: BuildOptions = {
  ...shared,
  platform: 'node',
  supported: { 'dynamic-import': false },
  plugins: [leaveOpen(/^\.\/shrink\.ts$/, './shrink.js')],
};

/** What runs inside a client's own process. These stay readable, since users find them among their settings. */
const IN_CLIENT = {
  'claude-module': 'clients/claude/module.ts',
  'pi-extension': 'clients/pi/extension.ts',
  'opencode-server': 'clients/opencode/server.ts',
  'opencode-terminal': 'clients/opencode/terminal.ts',
};

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  const hooks = CLIENTS.map(({ id }) => ({ in: `clients/${id}/hook.ts`, out: `hook-${id}` })).filter((entry) =>
    existsSync(entry.in),
  );
  await Promise.all([
    build({ ...commonJs, entryPoints: { tersel: 'installer/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
    build({ ...commonJs, entryPoints: [...hooks, { in: 'hooks/shrink.ts', out: 'shrink' }], minify: true }),
    build({
      ...shared,
      entryPoints: IN_CLIENT,
      format: 'esm',
      external: ['node:*', '@opentui/solid', 'solid-js'],
      plugins: [leaveOpen(/module-command\.ts$/, './module-command.js')],
    }),
  ]);
  // The installed copy must not take its module type from a package.json that the user's home happens to hold.
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  chmodSync('dist/tersel.js', 0o755);
  copyFileSync('clients/hermes/shim.py', 'dist/hermes-shim.py');
  writeNativeFiles();
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
