import { join, resolve } from 'node:path';
import { modeOf, readState } from '../hooks/conversation/state.ts';
import { contextKey } from '../hooks/ledger/ledger.ts';
import { isCarryWorthSuggesting } from '../hooks/levers/carry/apply.ts';
import { loadLeverSettings } from '../hooks/levers/pauses.ts';
import { dollarsSavedIn } from '../hooks/levers/totals.ts';
import { readBytes, statOf } from '../hooks/platform/files.ts';
import { type Machine, repositoryRoot } from '../hooks/platform/machine.ts';
import type { View } from './render.ts';
import type { Status } from './status.ts';

function smallFile(path: string): string {
  const stat = statOf(path);
  return stat?.isFile() && stat.size < 4096 ? (readBytes(path)?.toString().trim() ?? '') : '';
}

/** From `HEAD` itself, since starting git would cost more than all the rest. */
export function branchAt(cwd: string): string | undefined {
  const root = repositoryRoot(cwd);
  if (!root) return undefined;
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const folder = /^gitdir: (.+)/.exec(smallFile(join(root, '.git')))?.[1] ?? '.git';
  const head = smallFile(resolve(root, folder, 'HEAD'));
  // A reftable repository keeps only the placeholder `.invalid` there.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^([\da-f]{7})[\da-f]{33,}$/.exec(head)?.[1];
}

/** A part that cannot be read is left out, and the rest is still shown. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function viewOf(machine: Machine, client: string, status: Status): View {
  const conversation = { machine, client, id: status.conversation ?? '' };
  const settings = orNothing(() => loadLeverSettings(conversation));
  const key = contextKey(client, conversation.id);
  const known = { model: status.modelId, cacheLifetime: status.cacheLifetime };
  const context = { tokens: status.contextTokens, isCold: status.cacheCold };
  const state = orNothing(() => readState(conversation)) ?? {};
  const mode = settings ? modeOf(state, settings) : 'error';
  return {
    ...status,
    mode,
    carry: settings && mode === 'on' && orNothing(() => isCarryWorthSuggesting(conversation, settings, context)),
    dollarsSaved: settings && orNothing(() => dollarsSavedIn(machine, key, settings, known)),
    branch: orNothing(() => branchAt(machine.cwd)),
  };
}
