import { readdirSync, readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { shrinkMarkdown } from './shrink.ts';

const FIXTURES = 'rules/markdown/fixtures';
const WORDY = 'Please make sure to run the tests.';

test.each(readdirSync(FIXTURES))('%s loses at least 15% of its tokens, and more with ultra', (name) => {
  const source = readFileSync(`${FIXTURES}/${name}`, 'utf8');
  const tokens = countTokens(shrinkMarkdown(source));
  expect(tokens).toBeLessThanOrEqual(countTokens(source) * 0.85);
  expect(countTokens(shrinkMarkdown(source, { ultra: true }))).toBeLessThanOrEqual(tokens);
  expect(shrinkMarkdown(source.replaceAll('\n', '\r\n'))).toBe(shrinkMarkdown(source).replaceAll('\n', '\r\n'));
});

test.each([
  [WORDY, 'Run tests.'],
  ['Option A is the default.', 'Option A is default.'],
  ['It is very important that you never push to the main branch.', 'Never push to main branch.'],
  ['It’s important to note that the cache is shared.', 'Cache is shared.'],
  ['- We do this in order\n  to keep the build green.', '- We do this\n  to keep build green.'],
  ['The tersel folder is in the root.', 'The tersel folder is in root.'],
  ['**Please** keep the **main** branch.', '**Please** keep **main** branch.'],
  ['Por favor, certifique-se de que os testes não falhem.', 'Garanta que testes não falhem.'],
  ['É importante que você nunca faça uso do banco.', 'Nunca use banco.'],
])('%j becomes %j', (source, result) => {
  expect(shrinkMarkdown(source)).toBe(result);
});

test.each([
  'A is slower than B, and A depends on it.',
  'If a is null and a equals b, press a to go from a to z.',
  'It is not very important to do that.',
  'Do not simply retry, and never just delete it.',
  'Skip very large files, and mock only if absolutely necessary.',
  'This is the only way, and it runs once a day with a few files.',
  'Run them in the order that is given.',
  'It is important to the team.',
  'Remember that command and note that down.',
  'Reply with "please see the docs" or \'in order to\'.',
  'This is VERY IMPORTANT: see The Hague and THE file.',
  'Não o altere, e faça apenas um commit de 1 a 5 arquivos a partir de hoje.',
  'Não é muito importante, a menos que seja realmente necessário.',
  'Leia todo o código, o que ajuda a manter tudo em dia.',
  'Il y a une erreur dans le code et on a besoin de vous.',
])('%j would change its meaning, so it stays', (source) => {
  expect(shrinkMarkdown(source)).toBe(source);
});

test.each([
  `---\ndescription: ${WORDY}\n---`,
  `+++\n\n${WORDY}\n\n+++`,
  `# ${WORDY}`,
  `${WORDY}\n===`,
  `${WORDY} | b\n--- | ---\n${WORDY} | c`,
  `- a\n\n  ~~~\n\n  ${WORDY}\n  ~~~`,
  `    ${WORDY}`,
  `<!--\n\n${WORDY}\n\n-->`,
  `<!-- tersel:start -->\n${WORDY}\n<!-- tersel:end -->`,
  `<!-- BEGIN other tool -->\n\n${WORDY}\n\n<!-- END other tool -->`,
])('%j stays while the paragraph after it shrinks', (block) => {
  expect(shrinkMarkdown(`${block}\n\n${WORDY}\n`)).toBe(`${block}\n\nRun tests.\n`);
});

test('a marker without its partner is refused by line, and a comment that only says "start" is not', () => {
  expect(() => shrinkMarkdown(`a\n\n<!-- tersel:start -->\n${WORDY}`)).toThrow(/^line 3: .*no end marker/);
  expect(() => shrinkMarkdown('<!-- tersel:end -->')).toThrow(/^line 1: .*no start marker/);
  expect(shrinkMarkdown(`<!-- start here -->\n${WORDY}`)).toBe('<!-- start here -->\nRun tests.');
});

test('each paragraph is read in its own language, and a named language leaves the other alone', () => {
  const source = 'Use it as the default.\n\nVocê não pode mudar as regras.\n';
  expect(shrinkMarkdown(source)).toBe('Use it as default.\n\nNão pode mudar regras.\n');
  expect(shrinkMarkdown(source, { lang: 'pt' })).toBe('Use it as the default.\n\nNão pode mudar regras.\n');
});

test('ultra also drops possessives and linking verbs', () => {
  expect(shrinkMarkdown('Your keys are stored in our vault.', { ultra: true })).toBe('Your keys stored in vault.');
});
