import { existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS } from '../../../clients/registry.ts';
import { heardFolder, leaveSignOfLife, signsOfLife } from '../../../hooks/conversation/heard.ts';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import { sweep } from '../../../hooks/storage/sweep.ts';
import { openHook } from '../../../scripts/testing/faults/hook-rig.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { readRecord } from '../record/record.ts';

const daysAgo = (days) => new Date(Date.now() - days * DAY_MS);
const backdate = (path, days) => utimesSync(path, daysAgo(days), daysAgo(days));

/** A home where tersel was installed 60 days ago. All times are in days before now. */
function installed(args = ['install', 'claude']) {
  const box = makeSandbox();
  box.tersel(args);
  const entries = readRecord(box.machine).installations.flatMap((one) => one.entries);
  const installedAt = (days) => {
    for (const { path } of entries.filter(({ kind }) => kind === 'file')) backdate(path, days);
  };
  installedAt(60);
  const converse = (id, began, { ended = began - 0.01, heard = false } = {}) => {
    const timestamp = daysAgo(began).toISOString();
    const reply = { id: 'm', content: [{ type: 'text', text: 'done' }], usage: { input_tokens: 9, output_tokens: 1 } };
    const rows = [
      { type: 'user', uuid: 'a', parentUuid: null, timestamp, message: { content: 'go' } },
      { type: 'assistant', uuid: 'b', parentUuid: 'a', timestamp, message: reply },
    ];
    backdate(box.write(`.claude/projects/app/${id}.jsonl`, rows.map((row) => JSON.stringify(row)).join('\n')), ended);
    if (!heard) return;
    leaveSignOfLife({ machine: box.machine, client: 'claude', id });
    backdate(join(heardFolder(box.machine), 'claude', id), began + 0.001);
  };
  const failures = () =>
    JSON.parse(box.tersel(['doctor', '--json']).stdout).findings.flatMap(({ level, message }) =>
      level === 'fail' ? [message] : [],
    );
  return { box, installedAt, converse, failures };
}

test.each(CLIENTS.filter(({ dialect }) => dialect))("$id's hook leaves a sign, also while tersel is off", ({ id }) => {
  const { box, send } = openHook(id);
  box.write('.config/tersel/config.json', '{"defaultMode":"off"}');
  send('start');
  expect(signsOfLife(box.machine, id)).toHaveLength(1);
});

test('a missed conversation fails doctor, again after its own probes, and until a later one is heard of', () => {
  const { box, converse, failures } = installed();
  converse('missed', 2);
  const expected = [expect.stringMatching(/never heard of\. Likely cause: Claude Code has not been restarted/)];
  expect(failures()).toEqual(expected);
  expect(existsSync(heardFolder(box.machine))).toBe(false);
  expect(box.tersel(['status']).stdout).toMatch(/never heard of.*doctor/s);
  converse('heard', 1, { heard: true });
  expect(failures()).toEqual([]);
});

test('a client that worked last month and went silent after its upgrade', () => {
  const { box, converse, failures } = installed();
  converse('older', 45, { heard: true });
  converse('old', 40, { heard: true });
  sweep({ machine: box.machine, client: 'pi', id: 'any' }, defaultSettings());
  expect(signsOfLife(box.machine, 'claude')).toMatchObject([{ name: 'old' }]);
  expect(failures()).toEqual([]);
  converse('missed', 1);
  box.write(join(box.bin, 'claude'), '#!/bin/sh\necho 99.0.0', 0o755);
  expect(failures()).toEqual([expect.stringMatching(/The last that it heard of.*Likely cause: Claude Code 99\.0\.0/)]);
});

test('a conversation that was open during the install, or began before an update, is no alarm', () => {
  const { box, installedAt, converse, failures } = installed();
  installedAt(3);
  converse('open', 4, { ended: 1 });
  expect(failures()).toEqual([]);
  // Earlier releases left no sign.
  converse('under-the-old-program', 2);
  expect(failures()).toHaveLength(1);
  box.write('.local/share/tersel/program/hook-claude.js', '// An earlier release.');
  box.tersel(['update']);
  expect(failures()).toEqual([]);
});

test('cleared state, a subagent with a transcript of its own and an empty transcript are no alarm', () => {
  const { box, converse, failures } = installed();
  converse('parent', 5, { ended: 3, heard: true });
  converse('child', 4);
  box.write('.claude/projects/app/empty.jsonl', '');
  rmSync(join(box.home, '.local/state'), { recursive: true, force: true });
  expect(failures()).toEqual([]);
});

test.each([[['install', 'claude', '--project']], [['--config-dir', '../work']]])(
  'conversations that %j does not reach are no alarm',
  (args) => {
    const { converse, failures } = installed(args);
    converse('elsewhere', 1);
    expect(failures()).toEqual([]);
  },
);

test('the signs go with the program', () => {
  const { box, converse } = installed();
  converse('heard', 1, { heard: true });
  box.tersel(['uninstall']);
  expect(existsSync(join(box.home, '.local'))).toBe(false);
});
