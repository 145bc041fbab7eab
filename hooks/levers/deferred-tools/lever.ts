import { writeKind } from '../../billing/request.ts';
import type { LedgerEntry } from '../../ledger/entry.ts';
import type { Credit, Lever } from '../lever.ts';
import { countRequests, onChooseTools } from './apply.ts';
import { decide, isAvailable, LOAD_CALL_TOKENS } from './decide.ts';
import { onToolNote } from './notes.ts';

/**
 * `deferred` has, summed over some requests, the definitions that they did not hold and the names that they did. A
 * `tool-load` has the extra request that loading a deferred tool takes, with the definition that it brings. All
 * of it but `tokensKept` was written to the cache, which after a miss is the whole context.
 */
function credit({ event, tokensBefore, tokensAfter, tokensKept = 0, wasCold, cacheLifetime }: LedgerEntry): Credit {
  const saved = tokensBefore - tokensAfter;
  const written = writeKind(cacheLifetime);
  if (event === 'tool-load')
    return {
      saved,
      tokens: { cacheRead: -tokensKept, [written]: tokensKept - tokensAfter, output: -LOAD_CALL_TOKENS },
    };
  // A definition would have been read from the cache, except in a request that wrote the whole prefix to it.
  return { saved, tokens: { [wasCold ? written : 'cacheRead']: saved } };
}

export const deferredTools: Lever<string[]> = {
  id: 'prefix',
  title: 'deferring unused tools',
  events: ['deferred', 'tool-load'],
  credit,
  pause: { setting: 'deferTools', use: 'tool-load', leastUses: 5 },
  isAvailable,
  decide,
  on: { 'choose-tools': onChooseTools, 'tool-note': onToolNote, idle: countRequests },
};
