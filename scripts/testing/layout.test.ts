import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS } from '../../clients/registry.ts';

const RANK = { scripts: 0, benchmarks: 0, installer: 1, clients: 2, statusline: 2, hooks: 3, rules: 4 };
const PURE =
  /^hooks\/(?:compress\/|history\/|billing\/|values\.ts|levers\/lever\.ts|levers\/.*\/(?:decide|policy)\.ts)/;

const allFiles = readdirSync('.')
  .filter((folder) => folder in RANK)
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name).replaceAll(sep, '/')))
  .filter((path) => path.endsWith('.ts'));

const sources = allFiles
  .filter((path) => !path.endsWith('.test.ts'))
  .map((path) => {
    const text = readFileSync(path, 'utf8');
    const names = [...text.matchAll(/(?:^(?:import|export|\}) [^;'"]*from |^import |\bimport\()'([^']+)'/gm)].map(
      (match) => match[1],
    );
    const imports = names.map((name) => (name.startsWith('.') ? join(dirname(path), name).replaceAll(sep, '/') : name));
    return { path, imports, code: text.replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, '') };
  });

const top = (path) => path.split('/')[0];
const offending = (files, isWrong) =>
  files.flatMap(({ path, imports }) =>
    imports.filter((name) => isWrong(path, name)).map((name) => `${path} -> ${name}`),
  );

test('the scan sees imports', () => {
  expect(sources.find(({ path }) => path === 'hooks/levers/output/apply.ts').imports).toEqual(
    expect.arrayContaining(['hooks/levers/output/shrink.ts', 'hooks/levers/output/recent.ts']),
  );
});

test('imports go one way', () => {
  expect(offending(sources, (path, name) => RANK[top(name)] < RANK[top(path)])).toEqual([]);
});

/** Takes pairs of an importer and what it imports. */
function findCycles(edges) {
  const importsOf = new Map();
  for (const [from, to] of edges) importsOf.set(from, [...(importsOf.get(from) ?? []), to]);
  const visited = new Set();
  const cycles = new Set();
  const visit = (path, trail) => {
    if (trail.includes(path)) cycles.add([...trail.slice(trail.indexOf(path)), path].join(' -> '));
    if (visited.has(path)) return;
    visited.add(path);
    for (const next of importsOf.get(path) ?? []) visit(next, [...trail, path]);
  };
  for (const path of importsOf.keys()) visit(path, []);
  return [...cycles];
}

/** A folder counts with all that is below it, so an import joins the two folders at which the paths part. */
function betweenFolders(edges) {
  return edges.flatMap((paths) => {
    const [from, to] = paths.map((path) => dirname(path).split('/'));
    const parting = from.findIndex((name, at) => name !== to[at]);
    if (parting < 0 || parting >= to.length) return [];
    return [[from, to].map((names) => names.slice(0, parting + 1).join('/'))];
  });
}

const IMPORTS = sources.flatMap(({ path, imports }) => imports.map((name) => [path, name]));

test('no file imports itself by way of others, not even lazily or for a type', () => {
  expect(findCycles(IMPORTS)).toEqual([]);
});

test('no folder imports itself by way of others', () => {
  expect(findCycles(betweenFolders(IMPORTS))).toEqual([]);
  const backwards = ['hooks/ledger/entry.ts', 'hooks/levers/carry/policy.ts'];
  expect(findCycles(betweenFolders([...IMPORTS, backwards]))).not.toEqual([]);
});

test('the product imports no package', () => {
  // OpenCode itself supplies what its terminal plugin imports.
  const shipped = sources.filter(
    ({ path }) => RANK[top(path)] > 0 && !/^clients\/opencode\/.*terminal\.ts$/.test(path),
  );
  expect(
    offending(shipped, (_, name) => !(top(name) in RANK || name.startsWith('node:') || name === 'package.json')),
  ).toEqual([]);
  expect(JSON.parse(readFileSync('package.json', 'utf8')).dependencies).toBeUndefined();
});

test('the pure folders touch no file, process, environment or clock', () => {
  const pure = sources.filter(({ path }) => PURE.test(path));
  // A type does nothing, and `state.ts` has the pure functions on a conversation's state beside its reader.
  const isHarmless = (path, name) =>
    top(name) === 'rules' ||
    (path.startsWith('hooks/levers/') && /^hooks\/(?:conversation|settings\/schema|ledger\/entry)/.test(name));
  expect(offending(pure, (path, name) => !PURE.test(name) && !isHarmless(path, name))).toEqual([]);
  const impure =
    /\b(?:read|update)State\b|\bprocess\.\w|\bDate\.now|new Date\(\)|\bperformance\.|Math\.random|\brequire\(|\bconsole\.\w+\(|\bIntl\./;
  expect(pure.filter(({ code }) => impure.test(code)).map(({ path }) => path)).toEqual([]);
});

test('no code in the product outside clients/ names a client', () => {
  const named = new RegExp(`['"\`](?:${CLIENTS.map(({ id }) => id).join('|')})['"\`]`);
  const neutral = sources.filter(({ path }) => RANK[top(path)] > 0 && top(path) !== 'clients');
  expect(neutral.filter(({ code }) => named.test(code)).map(({ path }) => path)).toEqual([]);
});

const PACKED_DECLARATION = /^ *(?:export |for \()?(?:const|let) \[[^=\]]*,[^=\]]*\](?:: [^=]+)? =\s+\[(?!\.\.\.)/m;

test('declarations are not packed into an array', () => {
  expect('  const [a, b] = [x, y];').toMatch(PACKED_DECLARATION);
  expect('const [first, ...rest] = [...words];').not.toMatch(PACKED_DECLARATION);
  expect(allFiles.filter((path) => PACKED_DECLARATION.test(readFileSync(path, 'utf8')))).toEqual([]);
});

test("a client reaches the work of a hook only through handle, and never changes a conversation's state", () => {
  const inClients = sources.filter(({ path }) => top(path) === 'clients');
  // An install writes the rules and the budgets into files, and a background task packs a conversation.
  const isWork = (name) =>
    /^hooks\/(?:commands|levers|ledger|events)\//.test(name) && !/\/(?:style|budgets|pack)\.ts$/.test(name);
  expect(offending(inClients, (_, name) => isWork(name))).toEqual([
    'clients/shared/runtime/run-hook.ts -> hooks/events/handle.ts',
  ]);
  expect(inClients.filter(({ code }) => /\bupdateState\b/.test(code)).map(({ path }) => path)).toEqual([]);
});

test('only the billing turns tokens into dollars', () => {
  const pricing = sources.filter(
    ({ path, code }) => RANK[top(path)] > 0 && /\* \w*\.?prices\.input|prices\.input\)? [*/]/.test(code),
  );
  expect(pricing.map(({ path }) => path)).toEqual(['hooks/billing/prices.ts']);
});
