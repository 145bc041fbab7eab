import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OFF_NOTICE, ON_NOTICE, REMINDER, RULES } from '../../rules/text.ts';
import {
  clientProgram,
  converse,
  installFromTarball,
  makeClientSandbox,
  runInstalled,
} from '../../scripts/testing/rig/driver.ts';
import { claudeDriver as claude } from '../../scripts/testing/rig/drivers/claude.ts';
import { BURIED_ERROR, noisyLog, occurrences, savedPath, sourceFile } from '../../scripts/testing/rig/samples.ts';

const PASSING = noisyLog(20_000);
const FAILING = noisyLog(9000, 5000);
const SOURCE = sourceFile(20_000);
const rulesIn = (text) => occurrences(text, RULES.trim());

function prepare(extra = {}) {
  const box = makeClientSandbox("Ann O'Neil");
  const settings = {
    permissions: { allow: ['Bash(node print.js:*)', 'Bash(touch allowed)'], deny: ['Bash(touch denied)'] },
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'echo OTHER_TOOL_WAS_HERE' }] }] },
    ...extra,
  };
  box.write('.claude/settings.json', JSON.stringify(settings, null, 4).replaceAll('\n', '\r\n'), 0o600);
  box.write(
    'app/print.js',
    'fs=require("fs");fs.writeFileSync(1,fs.readFileSync(process.argv[2]));process.exitCode=+process.argv[3]',
  );
  for (const [name, text] of Object.entries({ passing: PASSING, failing: FAILING, 'big.ts': SOURCE }))
    box.write(`app/${name}`, text);
  const before = box.snapshot('.claude');
  installFromTarball(box, ['--only', 'claude']);
  return { box, before };
}

const print = (name, status = 0) => claude.shell(`node print.js ${name} ${status}`);

test('the rules reach the model once: at the start, on resume, in a fork and after /compact', async () => {
  const { box } = prepare();
  const first = await converse(claude, box);
  expect(rulesIn(first.context)).toBe(1);
  expect(first.context).toContain('OTHER_TOOL_WAS_HERE');
  const resumed = await converse(claude, box, { resume: true });
  expect([rulesIn(resumed.context), occurrences(resumed.context, REMINDER)]).toEqual([1, 2]);
  const forked = await converse(claude, box, { resume: true, args: ['--fork-session'] });
  expect(rulesIn(forked.context)).toBe(1);
  await converse(claude, box, { resume: true, prompt: '/compact' });
  const compacted = await converse(claude, box, { resume: true });
  expect([rulesIn(compacted.context), occurrences(compacted.context, REMINDER)]).toEqual([1, 1]);
});

test('a conversation from before the install gets the rules when it is resumed', async () => {
  const box = makeClientSandbox();
  await converse(claude, box);
  installFromTarball(box, ['--only', 'claude']);
  expect(rulesIn((await converse(claude, box, { resume: true })).context)).toBe(1);
  box.run(['rm', '-r', join(box.home, '.local/state')]);
  expect(rulesIn((await converse(claude, box, { resume: true })).context)).toBe(1);
});

test('logs shrink, source and permissions stay, the figures agree, and uninstall restores the files', async () => {
  const { box, before } = prepare();
  const { results } = await converse(claude, box, {
    steps: [
      print('passing'),
      print('failing', 3),
      (seen) => claude.read(savedPath(seen[0].text)),
      (seen) => claude.shell(`cat "${savedPath(seen[1].text)}"`),
      claude.read(join(box.project, 'big.ts')),
      claude.shell('cat big.ts'),
      claude.shell('touch allowed'),
      claude.shell('touch denied'),
      claude.shell('touch unlisted'),
    ],
  });
  const [passing, failing, readBack, catBack, read, cat, allowed, denied, unlisted] = results;
  expect(passing.text.length).toBeLessThan(PASSING.length / 4);
  expect(failing.text.length).toBeLessThan(FAILING.length / 4);
  expect(passing).toMatchObject({ isError: false, text: expect.stringContaining(BURIED_ERROR) });
  expect(failing).toMatchObject({ isError: true, text: expect.stringContaining(BURIED_ERROR) });
  expect(failing.text).toMatch(/^Exit code 3\n/);
  const unnumbered = ({ text }) => text.replace(/^ *\d+\t/gm, '');
  expect(unnumbered(readBack)).toContain(PASSING);
  expect(catBack.text).toBe(FAILING);
  expect(unnumbered(read)).toContain(SOURCE);
  expect(cat.text).toBe(SOURCE);
  expect([allowed, denied, unlisted].map(({ isError }) => isError)).toEqual([false, true, true]);
  expect(['allowed', 'denied', 'unlisted'].filter((name) => existsSync(join(box.project, name)))).toEqual(['allowed']);

  const stats = JSON.parse(runInstalled(box, ['--stats', '--json']).stdout);
  const received = passing.text.length + failing.text.length - 'Exit code 3\n'.length;
  expect(stats).toMatchObject({ calls: 2, charsBefore: PASSING.length + FAILING.length, charsAfter: received });
  // Both originals were read back, so shrinking them was a loss.
  const netOf = (id) => stats.byLever.find(({ lever }) => lever === id).netTokensSaved;
  expect(netOf('output') + netOf('reread')).toBeLessThan(0);
  expect(runInstalled(box, ['doctor']).status).toBe(0);

  expect(runInstalled(box, ['--uninstall']).status).toBe(0);
  const after = box.snapshot('.claude');
  expect(after).toMatchObject(before);
  expect(Object.keys(after).filter((path) => /^(skills|commands)/.test(path))).toEqual([]);
  expect(rulesIn((await converse(claude, box)).context)).toBe(0);
});

test('the switch needs no model call, and off means off', async () => {
  const { box } = prepare();
  await converse(claude, box);
  const off = await converse(claude, box, { resume: true, prompt: '/toggle off' });
  expect([off.requests.length, off.stdout.trim()]).toEqual([0, 'tersel: off for this conversation.']);
  const quiet = await converse(claude, box, { resume: true, steps: [print('passing'), print('failing', 3)] });
  expect(quiet.results.map(({ text }) => text)).toEqual([PASSING, `Exit code 3\n${FAILING}`]);
  expect([occurrences(quiet.context, OFF_NOTICE), occurrences(quiet.context, REMINDER)]).toEqual([1, 1]);
  expect((await converse(claude, box, { resume: true, prompt: 'tersel on' })).requests).toEqual([]);
  const { context } = await converse(claude, box, { resume: true });
  expect([rulesIn(context), occurrences(context, ON_NOTICE)]).toEqual([1, 1]);
});

test('a subagent gets the rules once, and no pointer into its parent', async () => {
  const { box } = prepare();
  const task = { description: 'look', prompt: 'SUBTASK', subagent_type: 'general-purpose', run_in_background: false };
  const steps = [
    print('failing', 3),
    { tool: 'Agent', input: task },
    print('failing', 3),
    print('failing', 3),
    'found it',
  ];
  const { requests } = await converse(claude, box, { steps, args: ['--allowedTools', 'Agent'] });
  const inside = requests.filter(({ main }) => main)[4];
  expect([inside.text.includes('SUBTASK'), rulesIn(inside.text)]).toEqual([true, 1]);
  expect(inside.results.map(({ text }) => text.includes(BURIED_ERROR))).toEqual([true, false]);
});

test("past the client's own limits, the end of a failure and the middle of a success arrive", async () => {
  const { box } = prepare();
  box.write('app/broken', `${noisyLog(60_000, 7)}\nFAILED at the very end`);
  box.write('app/long', noisyLog(60_000, 8));
  box.write('app/huge', noisyLog(400_000, 9));
  const { results } = await converse(claude, box, { steps: [print('broken', 1), print('long'), print('huge')] });
  expect(results[0].text).toContain('FAILED at the very end');
  for (const { text } of results.slice(1))
    expect([text.includes(BURIED_ERROR), text.length < 2200]).toEqual([true, true]);
  expect(box.read(savedPath(results[2].text))).toBe(noisyLog(400_000, 9));
});

test('the client accepts a replaced search result, and its validator accepts the plugin', async () => {
  const { box } = prepare();
  const grep = { tool: 'Grep', input: { pattern: 'batch|ERROR', path: 'failing', output_mode: 'content' } };
  const { results } = await converse(claude, box, { steps: [grep, grep], args: ['--allowedTools', 'Grep'] });
  expect(results[0].text).toContain(BURIED_ERROR);
  expect(results[1].text).toMatch(/^\[tersel: same output/);
  const validated = box.run([clientProgram('claude'), 'plugin', 'validate', join(box.home, '.claude/skills/tersel')]);
  expect(validated.status, validated.stdout).toBe(0);
});
