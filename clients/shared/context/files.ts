import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from '../../../hooks/platform/encoding.ts';
import { errorText } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { isWithin } from '../../../hooks/platform/repository.ts';
import { readLines } from '../../../rules/markdown/blocks.ts';
import { RULES_TITLE } from '../../../rules/text.ts';
import { CLIENTS } from '../../registry.ts';
import type { Client } from '../../types.ts';
import { filesAt, repositoryOf, visible } from './places.ts';

/** A file that a client loads, with the part of it that goes into every request. */
export interface Loaded {
  path: string;
  kind: 'memory' | 'import' | 'rules' | 'skill' | 'tersel';
  text: string;
  /** Why it could not be read. */
  problem?: string;
}

const MAX_IMPORT_DEPTH = 5;
const MARKDOWN = /\.mdc?$/;

function load(path: string, kind: Loaded['kind']): Loaded {
  try {
    return { path, kind, text: readText(path) ?? '' };
  } catch (error) {
    return { path, kind, text: '', problem: errorText(error) };
  }
}

const frontMatterOf = (text: string): string =>
  /^---[ \t]*\r?\n.*?^---[ \t]*$/ms.exec(text.startsWith('---') ? text.slice(0, 20_000) : '')?.[0] ?? '';

/** Only a skill's name and description are sent until it is used. */
function skillEntry(skill: Loaded): Loaded {
  const frontMatter = frontMatterOf(skill.text);
  const policy = load(join(skill.path, '../agents/openai.yaml'), 'skill').text;
  const hidden =
    /^disable-model-invocation: *true/m.test(frontMatter) || /allow_implicit_invocation: *false/.test(policy);
  const fields = frontMatter.match(/^(?:name|description):.*(?:\r?\n[ \t].*)*/gm) ?? [];
  return { ...skill, text: hidden ? '' : fields.join('\n') };
}

/** The files that a text names as `@path`, outside code. */
function importsOf({ path, text }: Loaded, { home }: Machine): string[] {
  const prose = readLines(text).filter(({ kind }) => kind === 'start' || kind === 'more');
  const words = prose.flatMap((line) => line.text.replace(/`[^`]*`/g, '').match(/(?<!\S)@(?:\\ |\S)+/g) ?? []);
  return words.flatMap((word) => {
    const name = word
      .slice(1)
      .replaceAll('\\ ', ' ')
      .replace(/^~(?=\/)/, () => home);
    const paths = [name, name.replace(/[.,;:!?)]{1,3}$/, '')].map((one) => resolve(dirname(path), one));
    return paths.find((one) => visible(one)?.isFile()) ?? [];
  });
}

/** What a client loads in the working folder. `home` is its own folder, if it has one. */
export function contextFiles({ loads }: Pick<Client, 'loads'>, machine: Machine, home?: string): Loaded[] {
  const { memory = [], rules = [], skills = [], always, imports, maxBytes } = loads;
  const at = (places: string[]): string[] => places.flatMap((place) => filesAt(place, machine, home));
  const found = new Map<string, Loaded>();
  const add = (file: Loaded, depth = 0): void => {
    // A client that follows imports also knows a file that it has seen under another name.
    const key = imports ? realpathSync(file.path) : file.path;
    if (found.has(key)) return;
    const cut = isWithin(repositoryOf(machine), file.path) ? maxBytes : undefined;
    const kind = file.text.replace(frontMatterOf(file.text), '').trimStart().startsWith(RULES_TITLE)
      ? 'tersel'
      : file.kind;
    found.set(key, { ...file, kind, text: cut ? Buffer.from(file.text).toString('utf8', 0, cut) : file.text });
    if (!imports || depth === MAX_IMPORT_DEPTH || file.kind === 'skill') return;
    for (const path of importsOf(file, machine)) add(load(path, 'import'), depth + 1);
  };
  for (const path of at(memory)) add(load(path, 'memory'));
  for (const file of at(rules)
    .filter((path) => MARKDOWN.test(path))
    .map((path) => load(path, 'rules'))) {
    if (file.problem || (always?.(frontMatterOf(file.text)) ?? true)) add(file);
  }
  for (const path of at(skills)) if (basename(path) === 'SKILL.md') add(skillEntry(load(path, 'skill')));
  return [...found.values()];
}

/**
 * The memory and rule files of every client that belong to this project. Imports are left out, being often written
 * for people, and so is a symlink that leads out of the project, since a cloned repository could aim it anywhere.
 */
export function projectMemoryFiles(machine: Machine): string[] {
  const root = realpathSync(repositoryOf(machine));
  const at = (places: string[] = []): string[] =>
    places.flatMap((place) => (/^[.+^]/.test(place) ? filesAt(place, machine) : []));
  const paths = CLIENTS.flatMap(({ loads }) => [...at(loads.memory), ...at(loads.rules)]);
  const real = new Set([...new Set(paths)].map((path) => realpathSync(path)));
  return [...real].filter((path) => isWithin(root, path) && /\.mdc?$|[\\/]\.\w*rules$/.test(path));
}
