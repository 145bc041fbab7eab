import type { Task } from '../types.ts';
import { readFixtures, TEST_HEADER } from './fixture.ts';

/** A fixture is named after the function or class that it asks for. */
export function codingTasks(): Task[] {
  return readFixtures('coding').map(({ id, section }) => ({
    id,
    group: 'coding',
    prompt: `${section('prompt')}\nReply with one JavaScript code block for Node 20, using no packages, that ends with: module.exports = { ${id} };`,
    codeFile: 'solution.cjs',
    tests: {
      'test/hidden.js': `${TEST_HEADER}const { ${id} } = require('../solution.cjs');\ntest('${id}', async () => {\n${section('hidden')}});\n`,
    },
  }));
}
