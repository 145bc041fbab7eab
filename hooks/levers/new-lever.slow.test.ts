import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { buildEditedCopy } from '../../scripts/testing/rig/source-copy.ts';

/** An invented lever, which has a client leave its greeting out of each conversation. */
const LEVER = `import { enact, setupOf } from '../apply.ts';

function decide(_state, event, { capabilities }) {
  if (event.type !== 'start') return {};
  const tokensBefore = capabilities.greetingTokens;
  return {
    effects: [{ type: 'notice', text: 'The greeting is left out.' }],
    records: [{ event: 'greeting', charsBefore: 0, charsAfter: 0, tokensBefore, tokensAfter: 0 }],
    change: { prefixTokens: -tokensBefore },
  };
}

const isAvailable = ({ settings, capabilities }) => settings.skipGreeting && capabilities.greetingTokens > 0;

function start(conversation, event) {
  const setup = setupOf(conversation);
  return isAvailable(setup) ? enact(conversation, decide(undefined, event, setup)) : [];
}

export const greeting = {
  id: 'greeting',
  title: 'leaving out the greeting',
  events: ['greeting'],
  credit: ({ tokensBefore }) => ({ saved: tokensBefore, historyTokens: tokensBefore }),
  isAvailable,
  decide,
  on: { start },
};
`;

test('a lever takes its folder, one row, one setting and its side in a client, and shows in stats and replay', () => {
  const box = makeSandbox();
  const copy = join(box.root, 'source');
  const insert = (file, before, text) => {
    const path = join(copy, file);
    expect(box.read(path)).toContain(before);
    box.write(path, box.read(path).replace(before, text + before));
  };
  buildEditedCopy(copy, () => {
    box.write(join(copy, 'hooks/levers/greeting/lever.ts'), LEVER);
    insert('hooks/levers/index.ts', 'import { carry }', "import { greeting } from './greeting/lever.ts';\n");
    insert('hooks/levers/index.ts', '  carry,\n', '  greeting,\n');
    const setting = "skipGreeting: setting(flag, true, 'Skip it.', only(false)),\n";
    insert('hooks/settings/schema.ts', '  memory: setting(', setting);
    insert('clients/claude/dialect.ts', "    badge: 'status-line',", 'greetingTokens: 2000,\n');
  });
  const run = (file, args, options) => box.run([process.execPath, join(copy, 'dist', file), ...args], options).stdout;

  const start = { session_id: 's', cwd: box.project, hook_event_name: 'SessionStart', source: 'startup' };
  expect(run('hook-claude.js', [], { input: JSON.stringify(start) })).toContain('The greeting is left out.');
  // These are 2,000 tokens that were not written to the cache, at the flat price.
  expect(run('tersel.js', ['stats'])).toMatch(/leaving out the greeting +2,000 +\$0\.0075/);

  box.write('app/t.jsonl', '{"role":"user","text":"Hello"}\n{"role":"assistant","text":"Hello","req":0}\n');
  box.write('app/usage.json', JSON.stringify({ 't.jsonl': { agent: 'claude', usage: [[10_000, 10]] } }));
  const replayed = (env) => JSON.parse(run('tersel.js', ['replay', 't.jsonl', '--json'], { env })).levers.greeting;
  expect(replayed().dollarsSaved).toBe(0.0075);
  expect(replayed({ TERSEL_SKIP_GREETING: 'false' }).dollarsSaved).toBe(0);
  expect(run('tersel.js', ['replay', 't.jsonl', '--verbose'])).toContain('leaving out the greeting');
});
