import { expect, test } from 'vitest';
import { readChoice } from './given.ts';

const options = [
  { label: 'Yes, keep it', description: 'The table stays' },
  { label: 'Drop', description: 'The table goes' },
  { label: 'Drop later', description: 'A migration follows' },
];

test.each([
  ['Yes, keep it', ['The table stays']],
  ['Drop later', ['A migration follows']],
  ['Yes, keep it, Drop', ['The table stays', 'The table goes']],
  ['Drop\nbut back it up', ['The table goes']],
])('the answer %j keeps the descriptions of what was chosen', (answer, kept) => {
  const text = JSON.stringify(readChoice({ question: 'Keep it?', options }, answer));
  expect(options.map(({ description }) => description).filter((one) => text.includes(one))).toEqual(kept);
});
