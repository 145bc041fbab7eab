import { chmodSync, copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { CLIENTS } from '../../clients/registry.ts';
import type { Client } from '../../clients/types.ts';
import { buildChunks, COMMON_JS, chunkOf, type Whole } from './chunks.ts';
import { LIBRARY, writeLibrary } from './library.ts';
import { writeNativeFiles } from './native.ts';

/** Leaves an import open, to be answered at run time by a file beside the bundle. */
function leaveOpen(filter: RegExp, path: string): Plugin {
  return { name: `open ${path}`, setup: (bundler) => bundler.onResolve({ filter }, () => ({ path, external: true })) };
}

const shared: BuildOptions = { bundle: true, outdir: 'dist', target: 'node18', logLevel: 'warning' };

const MAIN = 'installer/main.ts';

/** What runs inside a client's own process. These stay readable, since users find them among their settings. */
const IN_CLIENT = {
  'claude-module': 'clients/claude/module/module.ts',
  'cline-plugin': 'clients/cline/plugin.ts',
  'openclaw-plugin': 'clients/openclaw/plugin.ts',
  'pi-extension': 'clients/pi/extension.ts',
  'opencode-server': 'clients/opencode/server.ts',
  'opencode-terminal': 'clients/opencode/terminal.ts',
  'opencode-2-terminal': 'clients/opencode/v2/terminal.ts',
};

/** The small file that Node starts, and that loads a source's chunk. */
function buildLoader(name: string, source: string, client = ''): Promise<unknown> {
  const isHook = source !== MAIN;
  return build({
    ...COMMON_JS,
    outdir: 'dist',
    entryPoints: { [name]: 'clients/shared/runtime/load-hook.ts' },
    define: { FIRST_CHUNK: JSON.stringify(chunkOf(source)), CLIENT: JSON.stringify(client), USE_CACHE: String(isHook) },
    banner: isHook ? {} : { js: '#!/usr/bin/env node' },
  });
}

const HOOKS = 'hooks';

/** One bundle for the hooks of all clients, as most of their code is common. The loader says which it was started for. */
function hookBundle(clients: Client[]): Whole {
  const imports = clients.map(({ id }, at) => `import { dialect as dialect${at} } from './clients/${id}/dialect.ts';`);
  const byId = clients.map(({ id }, at) => `'${id}': dialect${at}`);
  const entryCode = `${imports.join('\n')}
    import { start } from './clients/shared/runtime/run-hook.ts';
    export const runAs = (id) => start({ ${byId.join(', ')} }[id]);`;
  return { source: HOOKS, entryCode };
}

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  mkdirSync('dist');
  const hooked = CLIENTS.filter(({ dialect }) => dialect);
  // A status line is named like a hook, because that is how the launcher finds it.
  const statusLines = hooked
    .filter(({ dialect }) => dialect?.capabilities.badge === 'status-line')
    .map(({ id }) => ({ name: `hook-${id}-status`, source: `clients/${id}/statusline.ts` }));
  await Promise.all([
    buildChunks([hookBundle(hooked), ...statusLines, { source: 'hooks/levers/output/shrink.ts' }], [MAIN, LIBRARY]),
    ...hooked.map((client) => buildLoader(`hook-${client.id}`, HOOKS, client.id)),
    ...statusLines.map(({ name, source }) => buildLoader(name, source)),
    buildLoader('tersel', MAIN),
    build({
      ...shared,
      entryPoints: IN_CLIENT,
      format: 'esm',
      external: ['node:*', '@opentui/solid', 'solid-js'],
      plugins: [leaveOpen(/module-command\.ts$/, './module-command.js')],
    }),
  ]);

  writeLibrary();
  // The installed copy must not take its module type from a package.json that the user's home happens to hold.
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  chmodSync('dist/tersel.js', 0o755);
  copyFileSync('rules/generated/config.schema.json', 'dist/config.schema.json');
  copyFileSync('clients/hermes/shim.py', 'dist/hermes-shim.py');
  writeNativeFiles();
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
