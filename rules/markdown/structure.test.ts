import { Parser } from 'commonmark';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shrinkMarkdown } from './shrink.ts';

/** All that a CommonMark parser sees, but the words of plain paragraph text. */
function skeleton(markdown) {
  const walker = new Parser().parse(markdown).walker();
  const events = [];
  let exact = 0;
  for (let step = walker.next(); step; step = walker.next()) {
    const { node, entering } = step;
    if (['heading', 'link', 'image'].includes(node.type)) exact += entering ? 1 : -1;
    if (node.type === 'text' && exact === 0) continue;
    const list = node.type === 'list' && [node.listType, node.listStart, node.listTight];
    events.push([node.type, entering, node.literal, node.info, node.destination, node.title, node.level, list]);
  }
  return events;
}

const PROSE = [
  'Please make sure to run the tests',
  'the',
  'The',
  'a',
  'in order to',
  'in order',
  'to',
  'please',
  'It is very important that you',
  'keep the file',
  'basically',
  'Note that the',
  'and you',
  'of course,',
  'do not',
  'never',
  'if',
  'unless',
  'must',
  'should',
  'end.',
  'Por favor, certifique-se de que o teste',
  'a fim de',
  'os arquivos',
  'não',
  'você deve',
  'se',
  'é muito importante',
  'com o objetivo de',
];
const PROTECTED = [
  '`in order to use the x`',
  '"please run the tests"',
  'https://example.com/the/a?please=1',
  'src/the/a.ts',
  '@docs/the-notes.md',
  '1.50',
  '42',
  '[the very good link](a.md "in order to")',
  '<b title="the a file">',
  '``the ` a file``',
  'Option A',
  '{{ the name }}',
];
const MARKUP = [
  '*',
  '**',
  '_',
  '`',
  '```',
  '~~~',
  '[',
  ']',
  '](',
  '(',
  ')',
  '<',
  '>',
  '<!--',
  '-->',
  '\\',
  '#',
  '-',
  '1.',
  '===',
  '---',
  '|',
  '"',
  '<div>',
  '<x>',
  '[a]:',
  '\uE001',
  '\t',
];
const BREAKS = [
  '\n',
  '\n',
  '\n\n',
  '\r\n',
  '  \n',
  '\n- ',
  '\n  ',
  '\n    ',
  '\n> ',
  '\n1. ',
  '\n\t',
  '\n# ',
  '\n   - ',
  '\n\n      ',
];

const documents = (pieces, gaps) =>
  fc
    .array(
      fc.tuple(
        fc.oneof(...pieces.map((some) => fc.constantFrom(...some))),
        fc.oneof(...gaps.map((some) => fc.constantFrom(...some))),
      ),
      { maxLength: 30, size: 'max' },
    )
    .map((parts) => `Start ${parts.flat().join('')}`);
const RUNS = { seed: 6, numRuns: 400 };

test('a CommonMark parser sees the same structure, and a second run changes nothing', () => {
  let changed = 0;
  const check = (source, ultra) => {
    const result = shrinkMarkdown(source, { ultra });
    changed += Number(result !== source);
    expect(skeleton(result)).toEqual(skeleton(source));
    expect(shrinkMarkdown(result, { ultra })).toBe(result);
  };
  fc.assert(
    fc.property(
      documents([PROSE, PROSE, PROSE, PROTECTED, MARKUP], [[' '], [' '], [' ', ''], BREAKS]),
      fc.boolean(),
      check,
    ),
    RUNS,
  );
  expect(changed).toBeGreaterThan(RUNS.numRuns / 4);
});

test('no protected span, negation, condition or modal changes, nor any line ending', () => {
  const escaped = PROTECTED.map((span) => span.replace(/[^\w ]/g, '\\$&'));
  const kept = new RegExp(
    `${escaped.join('|')}|\\r?\\n|(?<=\\s)(?:[Nn]ot|[Nn]ever|[Ii]f|[Uu]nless|[Mm]ust|[Ss]hould|[Nn]ão|[Ss]e|[Dd]eve)(?=\\s)`,
    'g',
  );
  const spans = (text) =>
    text.match(kept)?.map((span) => span.replace(/^[A-Z](?=[a-zã]+$)/, (first) => first.toLowerCase()));
  const check = (source, ultra) => void expect(spans(shrinkMarkdown(source, { ultra }))).toEqual(spans(source));
  fc.assert(fc.property(documents([PROSE, PROSE, PROTECTED], [[' '], [' '], BREAKS]), fc.boolean(), check), RUNS);
});

test.each(['[', '](', '`a``', '> ', '- ', 'please ', '<a ', ' ', '\t', '"', " 'a", 'the\n', '|-', '<!-- a -->\n'])(
  'a long run of %j is read to its end',
  (piece) => {
    expect(shrinkMarkdown(`Please run it.\n\n${piece.repeat(30_000)}!`)).toMatch(/^(?:Please run|Run) it\.\n\n/);
  },
);
