import { joinNames } from '../paths.ts';
import { groupBy, matchLine, type Reducer, rewriteRuns } from '../reducer.ts';

const HEADING = /^(?:Changes to be committed|Changes not staged for commit|Unmerged paths|Untracked files):$/;
/** Advice that is the same on every run. What says how to go on with or abort a merge or rebase is not among it. */
const ADVICE = /^ {2}\(use "git (?:add|restore|rm|checkout --|reset HEAD|push|pull)\b/;
const ENTRY = /^\t(?:([a-z ]+): +)?(\S.*)$/;

/** Every path stays whole, since the next command is likely to name it. */
export const reduceStatus: Reducer = (lines) => {
  if (!lines.some((line) => HEADING.test(line))) return undefined;
  const kept = lines.filter((line) => line !== '' && !ADVICE.test(line));
  const grouped = rewriteRuns(
    kept,
    1,
    (line) => matchLine(ENTRY, line),
    (entries) =>
      [...groupBy(entries, ([, state = '']) => state)].map(
        ([state, group]) => ` ${state && `${state}: `}${joinNames(group.map(([, , path = '']) => path))}`,
      ),
  );
  return { lines: grouped ?? kept };
};
