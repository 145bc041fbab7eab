import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { OFF_NOTICE, ON_NOTICE, REMINDER, RULES } from './text.ts';

test('the texts stay within their token budgets', () => {
  expect(countTokens(RULES)).toBeLessThanOrEqual(900);
  for (const text of [REMINDER, ON_NOTICE, OFF_NOTICE]) expect(countTokens(text)).toBeLessThanOrEqual(30);
});

test.each([RULES, REMINDER])('the terse style is limited to chat replies', (text) => {
  expect(text).toMatch(/chat replies/);
  expect(text).toMatch(/commits, pull requests, docs (?:and|or) comments/i);
});

test('the ladder has seven rungs, and the text is plain ASCII', () => {
  expect(RULES.match(/^\d\./gm)).toHaveLength(7);
  expect(RULES).toMatch(/^[\n -~]+$/);
});
