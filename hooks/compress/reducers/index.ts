import type { ToolKind } from '../types.ts';
import { listAlike } from './alike.ts';
import { isBrokenJson, tightenJson } from './broken-json.ts';
import { foldCompileCommands } from './compile-commands.ts';
import { shortenRules } from './decoration.ts';
import { groupDiagnostics } from './diagnostics/group.ts';
import { foldTemplateNoise } from './diagnostics/templates.ts';
import { dropUnderlines, trimExcerpts } from './excerpts.ts';
import { dropLibraryFrames, foldRecursion } from './frames.ts';
import { groupBlame, isBlameLine } from './git/blame.ts';
import { reduceLog, reduceStat } from './git/log.ts';
import { reduceStatus } from './git/status.ts';
import { htmlToText } from './html.ts';
import { hoistLabels } from './labels.ts';
import { groupPaths, groupSizedPaths } from './listing.ts';
import { foldLog } from './logs/fold.ts';
import { groupLongListing } from './long-listing.ts';
import { namePrefix } from './prefix.ts';
import type { Reducer } from './reducer.ts';
import { groupHits } from './search.ts';
import { unpadTables } from './table.ts';
import { groupCauses } from './tests/causes.ts';
import { dropChatter, dropCovered, dropEarlyMentions } from './tests/chatter.ts';
import { dropOutline, dropPassing } from './tests/passing.ts';
import { reducePytest } from './tests/pytest.ts';
import { redrawTree } from './tree.ts';

/**
 * With cues, a reducer runs only on text that holds one of them. Each hook is a fresh process, in which compiling a
 * reducer's patterns costs more than running them.
 */
export type Step = readonly [name: string, reducer: Reducer, cues?: readonly string[] | RegExp];

/** In order: each sees what those before it left, and passes over what it does not recognise. */
const REDUCERS: readonly Step[] = [
  ['html', htmlToText, ['<html', '<HTML', '<!DOCTYPE', '<!doctype']],
  ['labels', hoistLabels, ['\n==', '-1 ', '-2 ', '\n#', 'Z ', ':build', ':test', ':lint', 'check:', ':dev']],
  ['tests', dropOutline, [' example']],
  ['tests', dropPassing],
  ['stack', dropLibraryFrames, /\sat |❯ |File "|:in |: in |\.go:|\n#\d|node:/],
  ['stack', foldRecursion, ['\n#5 ']],
  ['build', foldCompileCommands, [' -c ']],
  ['tests', reducePytest, ['= FAILURES =', '= ERRORS =']],
  ['tests', dropChatter],
  ['tests', dropCovered, [' 100 |', '100%']],
  ['tests', dropEarlyMentions, ['× ', '✕ ', '✖ ', '... FAILED', ' s = ']],
  ['diagnostics', foldTemplateNoise, [': error: ', ': warning: ', ': fatal error: ']],
  ['excerpts', trimExcerpts, ['|', '│', '┃']],
  ['diagnostics', groupDiagnostics, /[a-z][:(]\[?\d+[:,) -]|\n +\d+:\d+ | line \d+:/],
  ['excerpts', dropUnderlines, ['^', '~~~']],
  ['tests', groupCauses],
  ['git', reduceStatus, ['Changes ', 'Unmerged paths', 'Untracked files']],
  ['git', reduceLog, ['\nAuthor: ']],
  ['git', reduceStat, [' changed, ']],
  ['search', groupHits],
  ['listing', groupLongListing, ['rw-', 'rwx', 'r--', 'r-x']],
  ['listing', groupPaths, ['/', '\\']],
  ['listing', groupSizedPaths, /\n *\d[^\n|]*\//],
  ['tree', redrawTree, ['─ ', '┬ ', '+- ', '|-- ', '`-- ', '+--- ']],
  ['log', foldLog],
  ['table', unpadTables, ['  ', '|', '│']],
  ['alike', listAlike],
  ['rules', shortenRules],
  ['prefix', namePrefix, [' /', '(/', '\n/', '"/', "'/", '///']],
];

/** For pages and for agents' reports, which are prose. */
const PROSE_REDUCERS: readonly Step[] = [
  ['html', htmlToText],
  ['log', foldLog],
  ['table', unpadTables],
];

export function reducersFor(kind: ToolKind, lines: readonly string[]): readonly Step[] {
  // Blame has a time and an id on every line, yet it is source and no log.
  if (lines.slice(0, 20).some(isBlameLine)) return [['git', groupBlame]];
  if (isBrokenJson(lines)) return [['json:tightened', tightenJson]];
  return kind === 'web' || kind === 'agent' ? PROSE_REDUCERS : REDUCERS;
}
