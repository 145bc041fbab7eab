import type { Kind } from '../kind.ts';
import type { Reducer } from '../reducer.ts';
import { foldRuns, splitAtReturns, stripSpelledCodes } from '../scrub.ts';
import { tightenJson } from './broken-json.ts';
import { foldCompileCommands } from './compile-commands.ts';
import { groupDiagnostics } from './diagnostics/group.ts';
import { foldTemplateNoise } from './diagnostics/templates.ts';
import { dropUnderlines, trimExcerpts } from './excerpts.ts';
import { dropLibraryFrames, foldGoroutines, foldRecursion } from './frames.ts';
import { groupBlame } from './git/blame.ts';
import { reduceDiff } from './git/diff.ts';
import { reduceLog } from './git/log.ts';
import { reduceStatus } from './git/status.ts';
import { htmlToText } from './html.ts';
import { countDeepPaths, groupPaths, groupSizedPaths } from './listing.ts';
import { foldLog } from './logs/fold.ts';
import { groupLongListing } from './long-listing.ts';
import { dropErrorRecords, NATIVE_ERROR } from './powershell.ts';
import { hoistPrefixes } from './prefixed.ts';
import { dropProgress } from './progress.ts';
import { groupEqualHits, groupHits, unifyFileNames } from './search/group.ts';
import { thinHits } from './search/thin.ts';
import { groupCauses } from './tests/causes.ts';
import { dropChatter, dropCovered } from './tests/chatter.ts';
import { dropOutline, dropPassing } from './tests/passing.ts';
import { reducePytest } from './tests/pytest.ts';
import { foldResults } from './tests/results.ts';
import { redrawTree } from './tree.ts';
import { groupWarnings } from './warnings.ts';

export interface Step {
  name: string;
  /** The step never sees text of another kind. */
  kinds: readonly Kind[];
  run: Reducer;
  /**
   * The step runs only on text that holds one of these. Each hook is a fresh process, in which compiling a step's
   * patterns costs more than running them.
   */
  cues?: readonly string[] | RegExp;
  /** It needs no marker, because `lossless.test.ts` rebuilds its input from its result. Any other step gets one. */
  lossless?: true;
  /** What the marker says of a lossless step where it needs one all the same. */
  drops?: string;
}

const REPORT: Kind[] = ['report'];

/** These come before the filters, which expect plain lines. */
export const FIRST_STEPS: readonly Step[] = [
  { name: 'scrub', kinds: ['prefixed', 'report', 'log'], run: splitAtReturns, cues: ['\r'] },
  { name: 'scrub', kinds: ['prefixed', 'report', 'log'], run: stripSpelledCodes, cues: ['^[['] },
];

/** In order: each sees what those before it left, and passes over what it does not recognise. */
export const STEPS: readonly Step[] = [
  { name: 'labels', kinds: ['prefixed'], run: hoistPrefixes },
  { name: 'html', kinds: ['page'], run: htmlToText },
  { name: 'diff', kinds: ['diff'], run: reduceDiff },
  { name: 'git', kinds: ['blame'], run: groupBlame },
  { name: 'json:tightened', kinds: ['cut-json'], run: tightenJson },

  { name: 'powershell', kinds: REPORT, run: dropErrorRecords, cues: [NATIVE_ERROR] },
  { name: 'tests', kinds: REPORT, run: dropOutline, cues: [' example'] },
  { name: 'tests', kinds: REPORT, run: dropPassing },
  { name: 'tests', kinds: REPORT, run: foldResults },
  { name: 'progress', kinds: REPORT, run: dropProgress, cues: ['(1/', '[1/', '( 1/', '[ 1/', '0/'] },
  { name: 'stack', kinds: REPORT, run: foldGoroutines, cues: ['\ngoroutine '] },
  { name: 'stack', kinds: ['report', 'log'], run: dropLibraryFrames, cues: /\sat |❯ |File "|: ?in |\.go:|\n#\d|node:/ },
  { name: 'stack', kinds: REPORT, run: foldRecursion, cues: ['\n#5 '] },
  { name: 'build', kinds: REPORT, run: foldCompileCommands, cues: [' -c '] },
  { name: 'tests', kinds: REPORT, run: reducePytest, cues: ['= FAILURES =', '= ERRORS ='] },
  { name: 'tests', kinds: REPORT, run: dropChatter },
  { name: 'tests', kinds: REPORT, run: dropCovered, cues: [' 100 |', '100%'] },
  { name: 'diagnostics', kinds: REPORT, run: foldTemplateNoise, cues: [': error: ', ': warning: ', ': fatal error: '] },
  { name: 'excerpts', kinds: REPORT, run: trimExcerpts, cues: ['|', '│', '┃'] },
  { name: 'diagnostics', kinds: REPORT, run: groupDiagnostics, cues: /[a-z][:(]\[?\d+[:,) -]|\n +\d+:\d+ | line \d+:/ },
  { name: 'diagnostics', kinds: ['report', 'unknown'], run: groupWarnings, cues: ['warn', 'Warn', 'WARN'] },
  { name: 'excerpts', kinds: REPORT, run: dropUnderlines, cues: ['^', '~~~'] },
  { name: 'tests', kinds: REPORT, run: groupCauses },
  { name: 'git', kinds: REPORT, run: reduceStatus, cues: ['Changes ', 'Unmerged paths', 'Untracked files'] },
  { name: 'git', kinds: REPORT, run: reduceLog, cues: ['\nAuthor: '] },

  { name: 'search', kinds: ['hits'], run: unifyFileNames, cues: ['\n/'] },
  { name: 'search', kinds: ['hits'], run: groupEqualHits },
  { name: 'search', kinds: ['hits'], run: thinHits },
  { name: 'search', kinds: ['hits'], run: groupHits, lossless: true },

  { name: 'listing', kinds: ['paths'], run: countDeepPaths },
  { name: 'listing', kinds: ['paths'], run: groupPaths, lossless: true },
  { name: 'listing', kinds: ['listing'], run: groupLongListing },
  { name: 'listing', kinds: ['listing'], run: groupSizedPaths },
  { name: 'tree', kinds: ['tree'], run: redrawTree },
  { name: 'log', kinds: ['log'], run: foldLog },

  {
    name: 'scrub',
    kinds: ['report', 'log', 'data', 'unknown'],
    run: foldRuns,
    lossless: true,
    drops: 'repeated lines',
  },
];
