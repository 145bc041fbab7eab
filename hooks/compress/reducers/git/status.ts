import { matchLine, neighbours, type Reducer } from '../../reducer.ts';
import { joinNames } from '../paths.ts';

const HEADING = /^(?:Changes to be committed|Changes not staged for commit|Unmerged paths|Untracked files):$/;
/** Advice that is the same on every run. What says how to go on with or abort a merge or rebase is not among it. */
const ADVICE = /^ {2}\(use "git (?:add|restore|rm|checkout --|reset HEAD|push|pull)\b/;
const ENTRY = /^\t(?:([a-z ]+): +)?(\S.*)$/;

function describe(entries: readonly RegExpExecArray[]): string[] {
  return neighbours(entries, ([, state = '']) => state).map((group) => {
    const state = group[0]?.[1];
    return ` ${state ? `${state}: ` : ''}${joinNames(group.map(([, , path = '']) => path))}`;
  });
}

/** The entries under each heading, by state. Every path stays whole, since the next command is likely to name it. */
export const reduceStatus: Reducer = (lines) => {
  const out: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at++] ?? '';
    out.push(line);
    if (!HEADING.test(line)) continue;
    for (; lines[at]?.startsWith('  (') || lines[at] === ''; at++) {
      if (lines[at] && !ADVICE.test(lines[at] ?? '')) out.push(lines[at] ?? '');
    }
    const entries: RegExpExecArray[] = [];
    for (let entry = matchLine(ENTRY, lines[at]); entry; entry = matchLine(ENTRY, lines[++at])) entries.push(entry);
    out.push(...describe(entries));
    if (lines[at] === '') at++;
  }
  return { lines: out, dropped: "git's hints" };
};
