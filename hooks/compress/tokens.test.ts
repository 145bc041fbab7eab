import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { estimateTokens } from './tokens.ts';

const folder = new URL('../../benchmarks/corpus/', import.meta.url);
const corpus = readdirSync(folder)
  .filter((name) => name.endsWith('.txt'))
  .map((name) => readFileSync(new URL(name, folder), 'utf8'));
const count = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });
const errorOf = (text: string): number => Math.abs(estimateTokens(text) / count(text) - 1);
const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const bytes = Buffer.from(fc.sample(fc.noBias(fc.nat(255)), { seed: 1, numRuns: 900 }));

test('is within 4% at the median of the corpus, and 20% at worst', () => {
  const errors = corpus.map(errorOf);
  expect(median(errors)).toBeLessThan(0.04);
  expect(Math.max(...errors)).toBeLessThan(0.2);
});

test.each([
  ['prose', 'The file could not be opened because another program is still using it. Close that one and try again.'],
  ['Chinese', '连接超时，请检查网络设置后重试。无法打开配置文件，因为该文件正被另一个进程使用。'],
  ['Japanese', '設定ファイルを開けませんでした。ネットワークの設定を確認してから、もう一度お試しください。'],
  ['Korean', '설정 파일을 열 수 없습니다. 네트워크 설정을 확인한 후 다시 시도하십시오.'],
  ['Russian', 'Не удалось подключиться к серверу: превышено время ожидания. Проверьте настройки сети.'],
  ['hex', bytes.toString('hex')],
  ['base64', bytes.toString('base64')],
  ['boxes', '├── src\n│   ├── index.ts\n│   └── util.ts\n└── README.md\n'],
  ['colours', '\x1b[31m\x1b[1mFAIL\x1b[22m\x1b[39m src/a.test.ts \x1b[2m(3 tests)\x1b[22m\n'],
])('is within 25%% for %s', (_, text) => expect(errorOf(text)).toBeLessThan(0.25));

test.each([
  ['padding', (text: string) => text.replace(/(\S) {2,}/g, '$1 ')],
  ['indentation', (text: string) => text.replace(/^[ \t]+/gm, '')],
  ['colours', (text: string) => text.replace(/\x1b\[[\d;]*m/g, '')],
  ['a marker', (text: string) => `${text}\n[120 lines dropped: /home/ann/.local/state/tersel/spill/3fa9c01b7e.txt]`],
])('gives a change of %s the right sign and about the right size', (_, rewrite) => {
  const ratios = corpus.flatMap((whole) => {
    const text = whole.slice(0, 10_000);
    const change = count(rewrite(text)) - count(text);
    return Math.abs(change) < 5 ? [] : [(estimateTokens(rewrite(text)) - estimateTokens(text)) / change];
  });
  expect(Math.min(...ratios)).toBeGreaterThan(0);
  expect(Math.abs(median(ratios) - 1)).toBeLessThan(0.15);
});

test('prices a run of spaces as one token, and only nothing as none', () => {
  expect(estimateTokens(`a${' '.repeat(40)}b`)).toBe(3);
  expect(estimateTokens('.')).toBe(1);
  expect(estimateTokens('')).toBe(0);
});

test('samples a huge text evenly', () => {
  const parts = corpus.filter((text) => text.length < 100_000);
  const sum = parts.reduce((total, text) => total + estimateTokens(text), 0);
  const huge = parts.map((text) => text.repeat(8)).join('');
  expect(Math.abs(estimateTokens(huge) / (sum * 8) - 1)).toBeLessThan(0.03);
});
