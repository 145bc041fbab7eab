import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';

const SOURCE = 'clients hooks installer rules scripts statusline docs README.md package.json tsconfig.json'.split(' ');

/** Builds a copy of the source after `edit` has followed one of the recipes in docs/architecture.md there. */
export function buildEditedCopy(copy: string, edit: () => void): void {
  for (const name of SOURCE) cpSync(name, join(copy, name), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  edit();
  for (const script of ['scripts/generate/main.ts', 'scripts/build/main.ts'])
    execFileSync(process.execPath, ['node_modules/tsx/dist/cli.mjs', script], { cwd: copy });
}
