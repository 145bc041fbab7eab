import type { Files, Task } from '../types.ts';
import { readFixtures, TEST_HEADER } from './fixture.ts';

const asTests = (bodies: Files): Files =>
  Object.fromEntries(Object.entries(bodies).map(([name, body]) => [`test/${name}`, TEST_HEADER + body]));

export function repoTasks(): Task[] {
  return readFixtures('repos').map(({ id, section, under }) => {
    const visible = asTests(under('visible/'));
    const manifest = { name: id, private: true, type: 'commonjs', scripts: { test: 'node --test' } };
    return {
      id,
      group: 'repos',
      prompt: `${section('prompt')}\nFix the bug in this repository. The tests run with: node --test`,
      files: { 'package.json': `${JSON.stringify(manifest, null, 2)}\n`, ...under('repo/'), ...visible },
      tests: { ...visible, ...asTests({ 'hidden.js': section('hidden') }) },
    };
  });
}
