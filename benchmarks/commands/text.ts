/** Invented text that is about as varied as a developer's conversations. The same seed gives the same text. */

const COMMON = (
  'the to a and of in is it that for not with this on file test should when we be error from but fix add run value ' +
  'return use new now so if all one only check change read user request type name list line after before each build'
).split(' ');
const SYLLABLES = (
  'ba ce di fo gu han jel kin lor mut na pe qui ro su tan ver wil xo yu zet al en ix or um pre con ter ing ' +
  'tion ly st cha pro de re sh ex ble'
).split(' ');
const VOCABULARY_SIZE = 60_000;

function spell(rank: number): string {
  const syllable = SYLLABLES[rank % SYLLABLES.length] as string;
  return rank < SYLLABLES.length ? syllable : syllable + spell(Math.floor(rank / SYLLABLES.length));
}

const VOCABULARY = [...COMMON, ...Array.from({ length: VOCABULARY_SIZE }, (_, at) => spell(at + SYLLABLES.length))];

/** A frequent word, a middling one and a rare one. */
export const QUERY = [20, 900, 20_000].map((rank) => VOCABULARY[rank]).join(' ');

export type Writer = ReturnType<typeof makeWriter>;

export function makeWriter(seed: number) {
  let state = seed;
  /** Mulberry32. */
  const random = (): number => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit: number): number => Math.floor(random() * limit);
  /** Zipf's law: the item of rank n comes up about 1/n as often as the first. */
  const pick = <T>(items: readonly T[]): T => items[Math.floor((items.length + 1) ** random()) - 1] as T;
  const several = (count: number, make: () => string): string[] => Array.from({ length: count }, make);

  const word = (): string => pick(VOCABULARY);
  const words = (count: number): string => several(count, word).join(' ');
  const hash = (length: number): string => several(length, () => below(16).toString(16)).join('');
  const uuid = (): string => [8, 4, 4, 4, 12].map(hash).join('-');
  const identifier = (): string => word() + word().replace(/./, (first) => first.toUpperCase());
  const path = (): string => `src/${word()}/${word()}-${word()}.ts`;
  const sentence = (): string => `${words(4 + below(9))} ${pick([word, identifier, path])()} ${words(1 + below(5))}.`;
  const prose = (sentences: number): string => several(sentences, sentence).join(' ');

  /** A file uses its own few names over and over. */
  const source = (lines: number): string => {
    const names = several(10 + (lines >> 2), identifier);
    const name = (): string => pick(names);
    const statements = [
      () => `  const ${name()} = await ${name()}(${name()}, options);`,
      () => `  if (!${name()}.${name()}) return undefined;`,
      () => `}\n\nexport function ${name()}(${name()}: string): number {`,
      () => `  // ${sentence()}`,
      () => `  throw new Error('${words(5)}');`,
    ];
    return several(lines, () => pick(statements)()).join('\n');
  };
  const outputs: [command: () => string, line: () => string][] = [
    [() => `rg -n ${identifier()} src`, () => `${path()}:${below(400)}:  return ${identifier()}(${word()});`],
    [() => 'npm test', () => ` ✓ ${path()} > ${words(6)} ${below(90)}ms`],
    [() => 'git log --oneline', () => `${hash(7)} ${words(7)}`],
    [() => `./bin/${word()} --verbose`, () => `12:${10 + below(50)}:07 INFO ${word()} ${uuid()} in ${below(900)} ms`],
  ];
  const shell = (lines: number): { command: string; output: string } => {
    const [command, line] = pick(outputs);
    return { command: command(), output: several(lines, line).join('\n') };
  };
  return { random, below, pick, word, words, hash, uuid, path, prose, source, shell };
}
