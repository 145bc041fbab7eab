import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_STYLE } from '../../../rules/style.ts';
import { OFF_NOTICE, ON_NOTICE, RULES, renderRules } from '../../../rules/text.ts';
import { brief } from './decide.ts';

const ULTRA = renderRules({ ...DEFAULT_STYLE, persona: 'ultra' });
const TURN = { type: 'turn', reminder: 'reminder' };
const ON = { isOn: true, wasSwitched: true, wanted: RULES, standing: false, forgetful: false };

test('in any order of events, a context gets the rules at most once, and knows the mode after each prompt', () => {
  const step = fc.constantFrom('turn', 'turn', 'switch', 'restyle', 'resumed', 'compacted');
  const property = fc.property(fc.array(step), fc.boolean(), fc.boolean(), (steps, isOn, standing) => {
    const situation = { ...ON, isOn, standing };
    let known = {};
    let context = [];
    for (const type of ['new', ...steps]) {
      if (type === 'switch') situation.isOn = !situation.isOn;
      if (type === 'restyle') situation.wanted = situation.wanted === RULES ? ULTRA : RULES;
      if (type === 'switch' || type === 'restyle') continue;
      if (type === 'compacted') context = [];
      const { change, rules, notice = '' } = brief(known, { ...TURN, type, loaded: situation.wanted }, situation);
      known = { ...known, ...change };
      if (rules) context.push('rules');
      if (notice.startsWith(ON_NOTICE)) context.push('on');
      if (notice === OFF_NOTICE) context.push('off');
      expect(context.filter((one) => one === 'rules').length).toBeLessThanOrEqual(1);
      if (type === 'turn') expect(['rules', 'on'].includes(context.at(-1))).toBe(situation.isOn);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('where context lasts one turn, what differs from the standing rules is said at each', () => {
  const twoTurns = (situation) => {
    const known = { told: 'rules', rules: RULES };
    const first = brief(known, TURN, situation);
    return [first.notice, brief({ ...known, ...first.change }, TURN, situation).notice];
  };
  const restyled = { ...ON, standing: true, wanted: ULTRA };
  const [change, afterwards] = twoTurns(restyled);
  expect([change, afterwards]).toEqual([expect.stringContaining('## Replies'), 'reminder']);
  expect(twoTurns({ ...restyled, forgetful: true })).toEqual([change, change]);
  expect(twoTurns({ ...restyled, forgetful: true, isOn: false })).toEqual([OFF_NOTICE, OFF_NOTICE]);
});
