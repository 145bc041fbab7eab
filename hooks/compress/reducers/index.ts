import { listAlike } from './alike.ts';
import { shortenRules } from './decoration.ts';
import { groupDiagnostics } from './diagnostics/group.ts';
import { foldTemplateNoise } from './diagnostics/templates.ts';
import { dropUnderlines, trimExcerpts } from './excerpts.ts';
import { dropLibraryFrames } from './frames.ts';
import { reduceLog, reduceStat } from './git/log.ts';
import { reduceStatus } from './git/status.ts';
import { htmlToText } from './html.ts';
import { groupPaths } from './listing.ts';
import { foldLog } from './logs/fold.ts';
import { groupLongListing } from './long-listing.ts';
import { namePrefix } from './prefix.ts';
import type { Reducer } from './reducer.ts';
import { groupHits } from './search.ts';
import { unpadTables } from './table.ts';
import { groupCauses } from './tests/causes.ts';
import { dropChatter, dropCovered, dropEarlyMentions } from './tests/chatter.ts';
import { dropPassing } from './tests/passing.ts';
import { reducePytest } from './tests/pytest.ts';
import { redrawTree } from './tree.ts';

export type Step = readonly [name: string, reducer: Reducer];

/** In order: each sees what those before it left, and passes over what it does not recognise. */
export const REDUCERS: readonly Step[] = [
  ['html', htmlToText],
  ['tests', dropPassing],
  ['stack', dropLibraryFrames],
  ['tests', reducePytest],
  ['tests', dropChatter],
  ['tests', dropCovered],
  ['tests', dropEarlyMentions],
  ['diagnostics', foldTemplateNoise],
  ['excerpts', trimExcerpts],
  ['diagnostics', groupDiagnostics],
  ['excerpts', dropUnderlines],
  ['tests', groupCauses],
  ['git', reduceStatus],
  ['git', reduceLog],
  ['git', reduceStat],
  ['search', groupHits],
  ['listing', groupLongListing],
  ['listing', groupPaths],
  ['tree', redrawTree],
  ['log', foldLog],
  ['table', unpadTables],
  ['alike', listAlike],
  ['rules', shortenRules],
  ['prefix', namePrefix],
];

/** For pages and for agents' reports, which are prose. */
export const PROSE_REDUCERS: readonly Step[] = [
  ['html', htmlToText],
  ['log', foldLog],
  ['table', unpadTables],
];
