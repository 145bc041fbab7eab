import { describe, expect, test } from 'vitest';
import { CHANGE_NOTICE, REMINDER, RULES } from '../../rules/text.ts';
import { EN } from '../../rules/wording-en.ts';
import { noisyLog } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { USUAL_CAPABILITIES } from '../conversation/capabilities.ts';
import { effectText } from '../conversation/effects.ts';
import { packConversation } from '../levers/carry/pack.ts';
import { takeRawNext } from '../levers/output/raw-next.ts';
import { listPacks } from '../packs/folder.ts';
import { readErrors } from '../platform/error-log.ts';
import { trustSettings } from '../settings/trust.ts';
import { handle } from './handle.ts';

const TALK = ['Fix the cart', 'Fixed the cart.', 'Now the tax'];

function open(box = makeSandbox(), id = 's', more = {}, texts = TALK) {
  const records = texts.map((text, at) => ({ role: at % 2 ? 'assistant' : 'user', text }));
  const transcript = { client: 'c', id, time: Date.UTC(2030, 0, 2), requests: [], skipped: [], records };
  const { can, ...facts } = more;
  const capabilities = { ...USUAL_CAPABILITIES, ...can };
  const conversation = {
    machine: box.machine,
    client: 'c',
    id,
    capabilities,
    openTranscript: async () => ({ ...transcript }),
    ...facts,
  };
  const send = (type, fields) => handle(conversation, { type, ...fields });
  return {
    box,
    conversation,
    send,
    start: async (source = 'new', rest = {}) => effectText(await send('start', { source, ...rest }), 'context'),
    hear: async () => effectText(await send('prompt', { text: 'go' }), 'context'),
    type: async (text) => effectText(await send('prompt', { text }), 'reply'),
    set: (settings) => box.write('.config/tersel/config.json', JSON.stringify(settings)),
  };
}

async function begun(...args) {
  const one = open(...args);
  await one.start();
  return { ...one, first: await one.hear() };
}

describe('a change of style', () => {
  test('is told once, and only in the sections that differ', async () => {
    const { hear, set } = await begun();
    set({ persona: 'ultra', rules: { reading: false } });
    const news = await hear();
    expect(news).toMatch(/no longer apply: Reading\./);
    expect([news.includes(EN.ultra), news.includes(EN.ladder)]).toEqual([true, false]);
    expect(await hear()).toMatch(/^tersel: minimal chat replies.*least code\.$/);
    set({ persona: 'off', rules: { reading: false, code: false } });
    expect([await hear(), await hear()]).toEqual([CHANGE_NOTICE, undefined]);
  });

  test("amends a rule file for the project's settings, for a subagent and after a compaction too", async () => {
    const box = makeSandbox();
    box.write('app/.tersel/config.json', '{ "persona": "ultra" }');
    trustSettings(box.machine, { persona: 'ultra' });
    const block = `Mine\r\n<!-- tersel:start -->\n${RULES}<!-- tersel:end -->\n## Mine\n`.replaceAll('\n', '\r\n');
    const standing = {
      can: { rules: 'user-file' },
      ruleFiles: () => [`${box.home}/none.md`, box.write('A.md', block)],
    };
    const { first, hear, start, conversation } = await begun(box, 's', standing);
    expect(first.match(/^## .*/gm)).toEqual(['## Replies']);
    expect(await hear()).not.toContain(EN.ultra);
    expect(await handle({ ...conversation, agent: 'a' }, { type: 'subagent-start' })).toEqual([
      { type: 'context', text: first },
    ]);
    expect(await start('compacted')).toBe(first);
  });

  test("leaves the user's own edit of a rule file in force", async () => {
    const box = makeSandbox();
    const ruleFiles = () => [box.write('A.md', RULES.replace(EN.full, 'Rhyme.'))];
    expect((await begun(box, 's', { can: { rules: 'user-file' }, ruleFiles })).first).toBe(REMINDER);
  });

  test('yields to an output style', async () => {
    const { start, hear } = open();
    expect((await start('new', { hasOutputStyle: () => true })).match(/^## .*/gm)).toEqual(['## Code', '## Reading']);
    expect(await hear()).toBe('tersel: least code, narrow reads.');
  });
});

test('/tersel answers every form, also when the settings are broken', async () => {
  const { box, type, conversation } = open();
  expect(await type('/tersel')).toMatch(/^tersel is on .*\npersona: full/);
  expect(await type('/tersel config get lang')).toBe('en');
  expect(await type('/tersel persona loud')).toContain('has no persona "loud"');
  expect(await type('/tersel dance')).toMatch(/^Use \/tersel with/);
  await type('/tersel raw-next');
  expect([takeRawNext(conversation), takeRawNext(conversation)]).toEqual([true, false]);
  box.write('.config/tersel/config.json', '{');
  expect(await type('/tersel status')).toMatch(/^tersel could not run \/tersel: .*config\.json/);
});

test("memory is of this project's last conversation in this client", async () => {
  const { box, conversation, set } = await begun();
  const { id } = (await packConversation(conversation, { automatic: true })).header;
  const memory = new RegExp(`2030-01-02\\. More: node .* map ${id}]`);
  expect((await begun(box, 't')).first).toMatch(memory);
  expect((await begun(box, 'u', { machine: { ...box.machine, cwd: box.root } })).first).toBe(REMINDER);
  expect((await begun(box, 'v', { client: 'other' })).first).toBe(REMINDER);
  set({ memory: false });
  expect((await begun(box, 'w')).first).toBe(REMINDER);
});

test.each([{ defaultMode: 'off' }, { compress: { spill: false } }, { memory: false, history: { pack: false } }])(
  'nothing is packed unasked under %j',
  async (settings) => {
    const packsAfter = async (type, chosen) => {
      const { box, send, set } = await begun();
      set(chosen);
      await send(type);
      return listPacks(box.machine).length;
    };
    for (const type of ['before-compaction', 'end'])
      expect([await packsAfter(type, {}), await packsAfter(type, settings)], type).toEqual([1, 0]);
  },
);

describe('damaged state', () => {
  const STATE = '.local/state/tersel/conversations/c-s/state.json';

  test.each(['{"version":1,"told":"rules","rules":5}', '{"told":"rules","owed":{},"isNew":"yes"}', '{"told":'])(
    '%s is set aside and reported once, and later prompts work',
    async (damaged) => {
      const { box, hear } = await begun();
      const path = box.write(STATE, damaged);
      expect([await hear(), await hear()]).toEqual([REMINDER, REMINDER]);
      expect(box.read(`${STATE}.damaged`)).toBe(damaged);
      expect(readErrors(box.machine)).toMatchObject([{ message: expect.stringContaining(path) }]);
    },
  );

  test("does not undo the user's switch, or drop a newer version's fields", async () => {
    const { box, type } = await begun();
    box.write(STATE, '{"version":1,"mode":"off","rules":5,"later":true}');
    expect(await type('/tersel')).toMatch(/^tersel is off/);
    expect(JSON.parse(box.read(STATE))).toEqual({ version: 1, mode: 'off', later: true });
  });

  test('in a note from the last conversation gives the model nothing', async () => {
    const { box, send } = await begun();
    await send('end');
    const [note] = Object.keys(box.snapshot('.local/state/tersel/handover'));
    box.write(`.local/state/tersel/handover/${note}`, JSON.stringify({ version: 1, time: Date.now(), text: {} }));
    expect((await begun(box, 't')).first).toBe(REMINDER);
  });
});

test('a failure that cannot be replaced still ends the pointer to the run before it', async () => {
  const conversation = { machine: makeSandbox().machine, client: 'test', id: 's', capabilities: USUAL_CAPABILITIES };
  const result = { kind: 'shell', toolName: 'Bash', command: 'make', output: noisyLog(9000) };
  const pass = async () =>
    effectText(await handle(conversation, { type: 'tool-result', envelope: { result } }), 'replace-result');
  await pass();
  await handle(conversation, {
    type: 'tool-result',
    call: { kind: 'shell', target: 'make', output: 'no', failed: true },
  });
  expect(await pass()).not.toContain('last run');
  expect(await pass()).toContain('same output as the last run of `make`');
});
