import { join, resolve } from 'node:path';
import type { Machine } from '../hooks/state/machine.ts';
import { type FrontMatter, withFrontMatter } from '../rules/render.ts';
import type { Block, Client, OwnFile, Target } from './types.ts';

/** A client's folder: where its own variable says, or else under the user's home. */
export function homeFolder(variable: string, ...fallback: string[]): (machine: Machine) => string {
  return ({ env, home, cwd }) =>
    env[variable]
      ? resolve(
          cwd,
          env[variable].replace(/^~(?=$|[\\/])/, () => home),
        )
      : join(home, ...fallback);
}

export function ownFile(path: string, content: string): OwnFile {
  return { kind: 'file', path, content };
}

export function jsonFile(path: string, value: object): OwnFile {
  return ownFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** The artifacts of a client that takes one rule file of tersel's own. */
export function ruleFile(path: string, frontMatter: FrontMatter = {}): Client['artifacts'] {
  return ({ root, rules }) => [ownFile(join(root, path), withFrontMatter(frontMatter, rules))];
}

export function ruleBlock({ root, rules }: Target, name: string): Block {
  return { kind: 'block', path: join(root, name), content: rules };
}
