// Runs the `node:test` files named on the command line, and echoes its standard input only if every test passed.
// `node --test` would not do: it counts a file that exits with status 0 as a pass.
const { readFileSync, writeSync } = require('node:fs');
const { createRequire } = require('node:module');
const { resolve } = require('node:path');
const { compileFunction } = require('node:vm');

// Taken before any solution is loaded, so that none can read the secret or blunt the assertions.
const secret = readFileSync(0, 'utf8');
Object.freeze(require('node:assert/strict'));
const exit = process.exit.bind(process);

let current = 'loading';

async function main() {
  const tests = [];
  const collector = { test: (name, body) => tests.push({ name, body }) };
  for (const path of process.argv.slice(2).map((name) => resolve(name))) {
    const load = createRequire(path);
    const file = compileFunction(readFileSync(path, 'utf8'), ['require'], { filename: path });
    file((name) => (name === 'node:test' ? collector : load(name)));
  }
  if (tests.length === 0) throw new Error('no tests');
  for (const { name, body } of tests) {
    current = name;
    await body();
  }
  writeSync(1, secret);
  exit(0);
}

main().catch((error) => {
  writeSync(2, `${current}: ${error?.message ?? error}`);
  exit(1);
});
