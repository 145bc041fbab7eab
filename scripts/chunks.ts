import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

/** Every dynamic import is a bundle of its own, a chunk, so that a process loads only what its input needs. */

/** CommonJS, because Node starts it sooner than an ES module. A dynamic import becomes a lazy `require`. */
export const COMMON_JS: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node18',
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

const started = new Map<string, Promise<void>>();

async function buildChunk(source: string, name: string): Promise<void> {
  const { outputFiles } = await build({
    ...COMMON_JS,
    entryPoints: [source],
    minify: true,
    write: false,
    plugins: [lazyChunks],
  });
  // esbuild leaves regular expressions unescaped. Pure ASCII is read and kept at one byte a character.
  const code = (outputFiles[0]?.text ?? '').replace(
    /[^\0-\x7f]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  writeFileSync(`dist/${name}`, `//${createHash('sha256').update(code).digest('hex').slice(0, 16)}\n${code}`);
}

/** Starts building a source file as a chunk, and returns the path by which a bundle in `dist` requires it. */
export function chunkOf(source: string): string {
  const name = `./chunk-${relative('.', source).replace(/\.ts$/, '').replace(/\W+/g, '-')}.js`;
  if (!started.has(name)) started.set(name, buildChunk(source, name));
  return name;
}

export const lazyChunks: Plugin = {
  name: 'lazy chunks',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: chunkOf(resolve(resolveDir, path)), external: true } : undefined,
    ),
};

/** A chunk can start more, which the loop then meets too. */
export async function finishChunks(): Promise<void> {
  for (const building of started.values()) await building;
}
