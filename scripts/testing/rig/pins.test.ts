import { expect, test } from 'vitest';
import { CLIENTS } from '../../../clients/registry.ts';
import { isNewer } from '../../../installer/install/program/newer-version.ts';
import pinned from './pinned.json';
import weekly from './pinned-weekly.json';

/** A client whose launcher is not needed is pinned by the package of its Linux program. */
const PINS = Object.fromEntries(
  [pinned, weekly]
    .flatMap((manifest) => Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies }))
    .map(([name, version]) => [name.replace(/-linux-x64$/, ''), version]),
);
const RANGES = CLIENTS.flatMap(({ versions = [] }) => versions);

test.each(RANGES)('the tested range of $package ends at its pin', ({ package: name, from, to }) => {
  expect(to).toBe(PINS[name]);
  expect(from).toMatch(/^\d+\.\d+\.\d+$/);
  expect(isNewer(from, to)).toBe(false);
});

test('each client that is tested for real says on which versions', () => {
  const unsaid = CLIENTS.filter(({ tested, versions }) => tested === 'real client' && !versions?.length);
  expect(unsaid.map(({ id }) => id)).toEqual([]);
});
