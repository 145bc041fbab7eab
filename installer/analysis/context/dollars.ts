import { readBilled } from '../../../clients/shared/transcripts/open.ts';
import type { Found } from '../../../clients/shared/transcripts/reader.ts';
import { priceRequest, pricesOf } from '../../../hooks/billing/prices.ts';
import { contextOf, type ModelRequest, type Tokens } from '../../../hooks/billing/request.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { loadSettings } from '../../../hooks/settings/load.ts';
import { sumOf, toMicroDollars } from '../figures.ts';
import { orPassOver } from '../spend/logs.ts';
import { isRecent } from './history.ts';
import type { Proposal } from './proposals.ts';
import type { Stock } from './stock.ts';

/** A request that a fork has copied counts once. */
function recentRequests(machine: Machine, files: Found[]): ModelRequest[] {
  const all = files.flatMap(
    (file) =>
      orPassOver(
        false,
        () => {},
        () => readBilled(machine, file, []),
      ) ?? [],
  );
  const recent = all.filter(({ time, tokens }) => contextOf(tokens) > 0 && isRecent(time ?? Date.now()));
  return [...new Map(recent.map((request) => [request.ids[0] ?? request, request])).values()];
}

/** The prefix comes first in a request, so it is read from the cache whenever anything is. */
function prefixKind(tokens: Tokens): keyof Tokens {
  return (['cacheRead', 'cacheWrite1h', 'cacheWrite5m'] as const).find((kind) => tokens[kind] > 0) ?? 'input';
}

/** Adds what each would have saved in the recent requests. A change of model that would have saved nothing is dropped. */
export function withDollars(machine: Machine, { client, recent }: Stock, proposals: Proposal[]): Proposal[] {
  if (proposals.length === 0) return [];
  const settings = loadSettings(machine);
  const priceOf = (request: ModelRequest, tokens: Partial<Tokens> = request.tokens): number =>
    priceRequest(tokens, pricesOf(settings, request.model, { ...request, context: contextOf(request.tokens) }));
  const own = recentRequests(machine, recent).filter(({ agent }) => agent === undefined);
  const perToken = sumOf(own, (request) => priceOf(request, { [prefixKind(request.tokens)]: 1 }));
  return proposals.flatMap((proposal) => {
    const { kind, tokens = 0, moves } = proposal;
    if (!moves) return kind === 'setting' ? proposal : { ...proposal, dollars: toMicroDollars(tokens * perToken) };
    const files = moves.transcripts.map((path) => ({ client: client.id, id: '', path, time: 0, bytes: 0 }));
    const saved = sumOf(
      recentRequests(machine, files),
      (request) => priceOf(request) - priceOf({ ...request, model: moves.model, speed: undefined }),
    );
    return saved > 0 ? { ...proposal, dollars: toMicroDollars(saved) } : [];
  });
}
