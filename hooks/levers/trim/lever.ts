import type { LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import { currentMode } from '../../conversation/state.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { readText } from '../../platform/encoding.ts';
import { readStored } from '../../platform/files.ts';
import type { Row } from '../../platform/json-lines.ts';
import { parseObject } from '../../platform/jsonc/parse.ts';
import { ownPath } from '../../platform/machine.ts';
import { loadSettings } from '../../settings/load.ts';
import { asCount, asRows, asText, valueAt } from '../../values.ts';
import { creditSaving, type Lever } from '../lever.ts';

/** What the user has agreed to in `tersel trim`. No hook sees the text that was not sent, so the install record has its size. */

/** The user may have taken an edit back by hand. */
function isInPlace({ kind, path, keys, table, key, value }: Row): boolean {
  try {
    const text = readText(asText(path)) ?? '';
    if (kind === 'toml') {
      const sections = text.replace(/[ \t"']/g, '').split(/^\[/m);
      const own = sections.find((section) => section.startsWith(`${[table].flat().join('.')}]`));
      return own?.includes(`\n${key}=${value}`) ?? false;
    }
    const found = valueAt(parseObject(asText(path), text), keys as string[]);
    return [found].flat().some((one) => JSON.stringify(one) === JSON.stringify(value));
  } catch {
    return false;
  }
}

/** Credits a context that begins. The credit lasts until a compaction, which begins another. */
export function countTrimmed(conversation: LiveConversation): void {
  if (conversation.agent) return;
  const { installations } = readStored(ownPath(conversation.machine, 'data', 'install.json'));
  const [own, another] = asRows(installations).filter(
    ({ client, project }) => client === conversation.client && !project,
  );
  // A hook cannot tell which of a client's two homes it runs in.
  if (another) return;
  const items = asRows(own?.trimmed).filter(({ tokens, edits }) => tokens && asRows(edits).every(isInPlace));
  const tokensBefore = items.reduce((sum, { tokens }) => sum + asCount(tokens), 0);
  if (tokensBefore > 0)
    recordInLedger(conversation, { event: 'trimmed', charsBefore: 0, charsAfter: 0, tokensBefore, tokensAfter: 0 });
}

function chooseSearchModel(conversation: LiveConversation): Effects {
  const { searchModel } = loadSettings(conversation.machine);
  return searchModel && currentMode(conversation) === 'on' ? [{ type: 'use-model', model: searchModel }] : [];
}

export const trim: Lever = {
  id: 'trim',
  title: 'what trim left out',
  events: ['trimmed'],
  credit: creditSaving,
  on: { 'choose-search-model': chooseSearchModel },
};
