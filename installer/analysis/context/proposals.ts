import { CLIENTS } from '../../../clients/registry.ts';
import type { Cut, Part } from '../../../clients/shared/inventory/types.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { canBeMade, sameItem } from '../../install/plan/trimmed.ts';
import { PROGRAM_ID } from '../../install/program/program.ts';
import { readRecord } from '../../install/record/record.ts';
import { savedByCompacting } from '../simulation/compaction.ts';
import { isRecent, lastUseOf, RECENT_DAYS, shortfallOf } from './history.ts';
import { type Stock, takeStock } from './stock.ts';

export interface Proposal extends Pick<Part, 'kind' | 'name' | 'basis'>, Omit<Cut, 'leaves' | 'compactsAt'> {
  client: string;
  /** What it saves on each request. Absent for an MCP server whose tools the client does not log. */
  tokens?: number;
  /** What it would have saved in the last `RECENT_DAYS`. */
  dollars?: number;
}

/** Why nothing can be proposed for this client, if so. */
export const obstacleOf = ({ problem, history }: Stock): string | undefined => problem ?? shortfallOf(history);

function isOwn({ name, path }: Part, { installation }: Stock): boolean {
  return name === PROGRAM_ID || (installation?.entries ?? []).some((entry) => entry.path === path);
}

/** The user has configured it, or has been asked before and has taken the change back by hand. */
function isSettled(part: Part, { edits, option }: Cut, { installation, decided }: Stock): boolean {
  if (part.wanted || !edits.every(canBeMade)) return true;
  if (option && decided.includes(option)) return true;
  return (installation?.trimmed ?? []).some((item) => sameItem(item, part));
}

export function proposalsOf(stock: Stock): Proposal[] {
  if (obstacleOf(stock)) return [];
  const proposals = stock.parts.flatMap((part): Proposal[] => {
    const { kind, name, basis, cut } = part;
    if (!cut || isOwn(part, stock) || isSettled(part, cut, stock) || isRecent(lastUseOf(part, stock.history)))
      return [];
    const { leaves = 0, compactsAt, ...change } = cut;
    if (part.tokens !== undefined && part.tokens <= leaves) return [];
    let tokens = part.tokens && part.tokens - leaves + (cut.alsoRemoves ?? 0);
    if (kind === 'setting') tokens ??= compactsAt ? savedByCompacting(stock.recent, compactsAt) : 0;
    if (compactsAt && !tokens) return [];
    return [{ client: stock.client.id, kind, name, tokens, basis, ...change }];
  });
  return proposals.sort((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0));
}

/**
 * What `tersel trim` would propose for these clients, each with its tokens per request. It changes nothing.
 * `maxBytes` makes this an estimate, since a use in an older transcript is then missed.
 */
export function trimProposals(machine: Machine, ids: readonly string[], maxBytes?: number): Proposal[] {
  const record = readRecord(machine, true);
  const clients = CLIENTS.filter(({ id }) => ids.includes(id));
  const stocks = clients.flatMap((client) => takeStock(machine, client, record, RECENT_DAYS, maxBytes) ?? []);
  return stocks.flatMap(proposalsOf);
}
