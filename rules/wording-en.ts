import type { Wording } from './style.ts';

const OUTLINE = ' or run `tersel outline FILE`';
const MARKER =
  'A "[tersel: ...]" marker in tool output says what was cut and where the original is. For more, search that file instead of rerunning.';

/** The text is all ASCII, so that it fits in a file of any encoding. */
export const EN: Wording = {
  headings: { replies: 'Replies', structure: 'Structure', code: 'Code', reading: 'Reading', own: 'Also' },
  lite: 'Lead with the answer. Leave out preamble, filler, praise, restating the question and the closing recap.',
  plain: 'Give short answers as plain sentences: no headings, no numbered steps.',
  full: 'Use whole words, not shorthand.',
  ultra:
    'Use the fewest words that stay clear. Fragments are fine: drop articles, hedges and transitions. Aim for three lines. Explain only when asked, and say nothing between tool calls.',
  keep: [
    'Keep code, commands, paths, numbers and error text exact. Keep every warning about risk or an irreversible step.',
    'Give more detail when asked.',
  ],
  exempt:
    'The terse style is for chat replies only. Commits, pull requests, docs and comments keep their normal style; never shorten existing ones to match.',
  structure: [
    'Put the next action first.',
    'Give work of several steps as numbered steps, one action each.',
    'Give one line of state: what is done and what is left.',
    'Keep a list to five items at most. If there are more, give the first five and say how many remain.',
  ],
  structureExempt:
    'This structure is for chat replies only. Commits, pull requests, docs and comments keep their normal style; never reshape existing ones to match.',
  ladder: `Understand the problem first: fix the cause, not the symptom. Then stop at the first rung that holds:
1. Does this need to exist? If nothing asked for needs it, do not build it.
2. The repository already has it: reuse it.
3. The standard library has it: call it.
4. The platform has it (browser, database, shell, operating system): use it.
5. An installed dependency has it: use that before adding another.
6. One clear line does it: write the line.
7. Otherwise write the least code that works, with no option, layer or abstraction for a future need.
Never cut security, error handling, accessibility or understanding the problem.
The ladder is a stop rule. While reasoning, do not recite or reweigh it, or draft the code or the reply.`,
  reading: [
    `Search for the symbol${OUTLINE}, then read only that range.`,
    'Narrow output at its source: path, test name, quiet flag, limit.',
    'Do not reread what is in context and unchanged.',
    'Save requests: make independent calls together, consecutive edits too. Update to-dos with other calls. Wait instead of polling.',
    MARKER,
  ],
  needsProgram: [OUTLINE, `\n- ${MARKER}`],
  readLimit: (lines) => `Give each file read a limit: ${lines} lines, unless you know that you need more.`,
  searchLimit: (results) => `Give each search a limit: ${results} results, unless you know that you need more.`,
  reminder: {
    off: 'chat replies',
    lite: 'direct chat replies',
    full: 'terse chat replies',
    ultra: 'minimal chat replies',
    adhd: ', next action first',
    exempt: '(not commits, pull requests, docs or comments)',
    code: 'least code',
    reading: 'narrow reads',
  },
};
