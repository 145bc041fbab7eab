import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { livePath } from '../files.ts';
import type { Files } from '../types.ts';

/** A task in one text file: sections that each start with a line `-- name --`. */
export interface Fixture {
  id: string;
  section(name: string): string;
  /** The sections whose names start with `prefix`, without it. */
  under(prefix: string): Files;
}

export function parseFixture(path: string, text: string): Fixture {
  const sections = [...text.matchAll(/^-- (\S+) --\n([\s\S]*?)(?=^-- \S+ --$|(?![\s\S]))/gm)].map(
    ([, name = '', body = '']) => ({ name, body }),
  );
  return {
    id: parse(path).name,
    section(wanted) {
      const found = sections.find(({ name }) => name === wanted);
      if (!found) throw new Error(`${path} has no "${wanted}" section. Add one that starts with "-- ${wanted} --".`);
      return found.body;
    },
    under: (prefix) =>
      Object.fromEntries(
        sections
          .filter(({ name }) => name.startsWith(prefix))
          .map(({ name, body }) => [name.slice(prefix.length), body]),
      ),
  };
}

export function readFixtures(kind: 'coding' | 'repos'): Fixture[] {
  const folder = livePath('suites/fixtures', kind);
  const names = readdirSync(folder).filter((name) => name.endsWith('.txt'));
  return names.sort().map((name) => parseFixture(join(folder, name), readFileSync(join(folder, name), 'utf8')));
}

export const TEST_HEADER = "const { test } = require('node:test');\nconst assert = require('node:assert/strict');\n";
