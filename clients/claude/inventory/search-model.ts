import { join } from 'node:path';
import { readStored } from '../../../hooks/platform/files.ts';
import { loadSettings, settingsPath } from '../../../hooks/settings/load.ts';
import { valueAt } from '../../../hooks/values.ts';
import { setJson } from '../../shared/inventory/parts.ts';
import type { Part, Setup } from '../../shared/inventory/types.ts';
import { findFiles } from '../../shared/transcripts/reader.ts';
import { SEARCH_AGENT } from '../deferrable.ts';
import { settingValues } from '../home.ts';

const ALIAS = 'haiku';
/** What the tested version takes that alias for. */
const MODEL = 'claude-haiku-5-5';
const USERS_CHOICE = 'CLAUDE_CODE_SUBAGENT_MODEL';

/** The transcripts of a conversation's search agents that inherited their model. */
function searchesOf({ path }: { path: string }): string[] {
  return findFiles(join(path.replace(/\.jsonl$/, ''), 'subagents'), 2, /\/(agent-[^/]+)\.meta\.json$/)
    .filter((file) => {
      const { agentType, isBuiltIn, model, modelNotNamed } = readStored(file.path);
      return agentType === SEARCH_AGENT && isBuiltIn !== false && (!model || modelNotNamed);
    })
    .map((file) => file.path.replace(/\.meta\.json$/, '.jsonl'));
}

export function searchModelParts({ machine, recent }: Setup): Part[] {
  const isChosen = [machine.env, ...settingValues(machine, 'env')].some((env) => valueAt(env, [USERS_CHOICE]));
  const transcripts = isChosen || loadSettings(machine).searchModel ? [] : recent.flatMap(searchesOf);
  if (transcripts.length === 0) return [];
  const cut = {
    action: `run ${SEARCH_AGENT} on ${ALIAS}`,
    givesUp:
      'A smaller model does the searching. It may miss things or need more requests, which the figure leaves out.',
    edits: [setJson(settingsPath(machine), ['searchModel'], ALIAS)],
    moves: { transcripts, model: MODEL },
  };
  return [{ kind: 'setting', name: 'search-model', cut }];
}
