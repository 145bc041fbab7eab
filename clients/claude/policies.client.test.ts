import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { runInstalled } from '../../scripts/testing/rig/driver.ts';
import { FIRST_TASK, OLD_FACT, readParts } from '../../scripts/testing/rig/long-conversation.ts';
import { firstRequest, toolsOf } from '../../scripts/testing/rig/request-size.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { openStream } from '../../scripts/testing/rig/stream.ts';
import { AS_THEY_COME, FILES, print, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';
import { DEFERRABLE_TOOLS } from './deferrable.ts';

const claude = AS_THEY_COME.find(({ id }) => id === 'claude');
const { driver } = claude;

/** The managed settings exist only in the private mount namespace of each command that is run through this. */
function managed(settings) {
  const talk = talkTo(claude);
  const { box } = talk;
  const etc = join(box.root, 'etc');
  box.run(['cp', '-a', '/etc', etc]);
  box.write(join(etc, 'claude-code/managed-settings.json'), JSON.stringify(settings));
  const through = ['unshare', '--mount', 'sh', '-c', 'mount --bind "$0" /etc && exec "$@"', etc];
  const reports = () =>
    ['doctor', 'status', 'replay'].map((name) =>
      box.run([...through, join(box.home, '.local/bin/tersel'), name]).stdout.replace(/\s+/g, ' '),
    );
  return { ...talk, through, reports };
}

test('under the guard no summary is paid for, /carry hands over to a person, and each report names the policy', async () => {
  const { box, begin, through, reports } = managed({ permissions: { deny: ['Read(./.env)'] } });
  const terminal = await openTerminal(driver, box, { through });
  await terminal.ask(FIRST_TASK, readParts(driver, box));
  await terminal.until('/carry folds');
  const [next] = await terminal.ask('Go on', ['Going on.']);
  expect([FIRST_TASK, OLD_FACT].map((text) => next.text.includes(text))).toEqual([true, true]);
  await terminal.type('/carry');
  await terminal.until('start a new one');

  expect((await begin({ through })).context).not.toContain(CARRY_OPENING);
  await terminal.type('/clear');
  await terminal.until(() => !terminal.screen().includes('start a new one'));
  const [handed] = await terminal.ask('From the carry', ['Taken.']);
  expect([CARRY_OPENING, RULES_TITLE, OLD_FACT].map((text) => occurrences(handed.text, text))).toEqual([1, 1, 0]);
  expect(handed.text).toContain(FIRST_TASK);
  expect(terminal.screen()).toContain('starts from the carry');
  expect(terminal.model.requests.filter(({ text }) => text.includes('detailed summary'))).toEqual([]);
  for (const report of reports())
    expect(report).toMatch(/sec-default.*managed-settings\.json.*takes away the automatic carry/);
});

test('under the guard the desktop app gets a suggestion, and neither a prompt nor a command pays for a summary', async () => {
  const { box, through } = managed({ permissions: { deny: ['Read(./.env)'] } });
  const app = await openStream(box, { through });
  await app.ask(FIRST_TASK, readParts(driver, box));
  await app.ask('Go on', ['Going on.']);
  expect(app.shown).toEqual([expect.stringContaining('/carry folds')]);
  await app.ask('/carry');
  expect(app.results.at(-1)).toContain('start a new one');
  await app.ask('/carry undo');
  const [last] = await app.ask('Once more', ['Again.']);
  await app.leave();
  expect(last.text).toContain(OLD_FACT);
  expect([app.results.length, app.model.requests.filter(({ main }) => !main)]).toEqual([5, []]);
});

test('under the guard tools are still deferred and named, also after /compact, but earn no credit', async () => {
  const { box, begin, goOn, through } = managed({ permissions: { deny: ['Read(./.env)'] } });
  // The rig's settings turn the tool search off.
  box.write('.claude/settings.json', '{}');
  const names = Object.keys(DEFERRABLE_TOOLS);
  const expectDeferred = (request) => {
    expect(toolsOf(request).filter(({ name }) => names.includes(name))).toEqual([]);
    expect(names.filter((name) => request.text.split('\n').includes(name))).toEqual(names);
  };
  expectDeferred(firstRequest(await begin({ through })));
  expectDeferred(firstRequest(await goOn({ through })));
  await goOn({ through, prompt: '/compact' });
  expectDeferred(firstRequest(await goOn({ through })));
  // The guard hides the client's announcement from the module, and nothing else proves that a tool is deferred.
  expect(JSON.parse(runInstalled(box, ['stats', '--json']).stdout).deferred.requests).toBe(0);
});

test.each([
  [{ allowManagedModsOnly: true }, 'takes away', true],
  [{ allowManagedHooksOnly: true }, 'switches tersel off', false],
  [{ disableAllHooks: true }, 'switches tersel off', false],
  [{ strictKnownMarketplaces: [] }, 'switches tersel off', false],
  [{ blockedMarketplaces: [{ source: 'skills-dir' }] }, 'switches tersel off', false],
  [{ strictPluginOnlyCustomization: ['skills'] }, 'switches tersel off', false],
  [{ strictPluginOnlyCustomization: ['hooks'] }, 'switches tersel off', false],
])('%j is named with what it does: it %s', async (settings, effect, works) => {
  const { begin, through, reports } = managed(settings);
  const { context, results } = await begin({ through, steps: [print(claude, 'passing')] });
  expect(context.includes(RULES_TITLE)).toBe(works);
  expect(results[0].text.length < FILES.passing.length / 2).toBe(works);
  for (const report of reports()) expect(report).toMatch(new RegExp(`${Object.keys(settings)} in \\S+ ${effect}`));
});
