import { relative } from 'node:path';
import { CLIENTS } from '../../../clients/registry.ts';
import { decodeText } from '../../../hooks/platform/encoding.ts';
import { readBytes } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { orNothing } from './targets.ts';
import type { Place } from './types.ts';

interface FoundTrace {
  path: string;
  /** The path from the installation's root, as the record has it. */
  name: string;
  before: Buffer;
  without: Buffer;
}

/** The files in which the client has entries for tersel now. One that cannot be parsed is left alone. */
export function findTraces(machine: Machine, { client, root }: Place): FoundTrace[] {
  const traces = CLIENTS.find(({ id }) => id === client)?.traces?.({ machine, root }) ?? [];
  return traces.flatMap(({ path, remove }) =>
    orNothing(() => {
      const before = readBytes(path);
      if (!before) return [];
      const { text, encode } = decodeText(before);
      const next = remove(text);
      return next === text ? [] : [{ path, name: relative(root, path), before, without: encode(next) }];
    }),
  );
}
