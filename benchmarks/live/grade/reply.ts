import type { Verdict } from '../types.ts';

/** Markdown, quotes, thousands separators and a full stop are style, and style is what the arms differ in. */
function plain(answer: string): string {
  const bare = answer.replace(/\\boxed\{(.*)\}/, '$1').replace(/^[\s*_`$"']+|[\s*_`$"'.]+$/g, '');
  return /^-?\d{1,3}(?:,\d{3})+$/.test(bare) ? bare.replaceAll(',', '') : bare;
}

/** Only the last answer line counts, so listing several candidates gains nothing. */
export function gradeAnswer(reply: string, expected: string): Verdict {
  const line = [...reply.matchAll(/\banswer[*_]*:(.*)$/gim)].at(-1)?.[1];
  if (line === undefined) return { passed: false, detail: 'no ANSWER line' };
  return { passed: plain(line) === expected, detail: `answered ${plain(line)}, expected ${expected}` };
}

/** The last fenced block that exports something: a wordy reply may add an example after it, a terse one no fence. */
export function codeIn(reply: string): string | undefined {
  const blocks = [...reply.matchAll(/^ *(`{3,})[^`\n]*\n([\s\S]*?)^ *\1/gm)].map((match) => match[2] ?? '');
  return (blocks.length > 0 ? blocks : [reply]).findLast((code) => /\bexports\b/.test(code));
}
