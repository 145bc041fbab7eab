import fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelOf } from './label.ts';
import { parseCommand } from './parse.ts';

const outline = (text) =>
  parseCommand(text).pipelines.map((stages) =>
    stages.map(({ program, args }) => [program, ...args].join('·')).join(' | '),
  );

test.each([
  ['cd "my app" && CI=1 sudo -u ann npx -y vitest run', ['vitest·run']],
  ['uv run --with x python3.12 -m pytest -q 2>&1 | tail -5', ['pytest·-q | tail·-5']],
  [`grep 'a | b; c' "x \\"y\\"" z\\ w # note`, ['grep·a | b; c·x "y"·z w']],
  ['git diff > p.patch; x=$(git status | wc -l); echo "$(date; id)"', ['echo·$(date; id)']],
  ["cat > f <<'E'\nrm -rf x\nE\nmake \\\n all", ['make·all']],
  ['timeout -s KILL 5 bash -c "go test ./... | head"', ['go·test·./... | head']],
  ['if make; then (ls); fi', ['make', 'ls']],
  ['echo "never closed', ['echo·never closed']],
])('%j', (text, expected) => {
  expect(outline(text)).toEqual(expected);
});

test.each([
  ['API_TOKEN=fake123 deploy --password fake456', 'deploy'],
  ['cd x && git commit -m secret; echo done', 'git commit'],
  ['"$TOKEN" x', 'shell'],
])('the label of %j holds no argument', (text, label) => {
  expect(labelOf(parseCommand(text))).toBe(label);
});

test('any text parses into programs with names', () => {
  const pieces = fc.constantFrom(...'\'"`\\$()<>|&;#\n ={}'.split(''), '<<', 'a', 'sudo ', 'sh -c ', '2>&1', '$(');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 40 }), (parts) => {
      for (const stages of parseCommand(parts.join('')).pipelines) expect(typeof stages[0].program).toBe('string');
    }),
    { seed: 1, numRuns: 3000 },
  );
});
