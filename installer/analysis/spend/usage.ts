import { readBilled } from '../../../clients/shared/transcripts/open.ts';
import type { Found } from '../../../clients/shared/transcripts/reader.ts';
import { FLAT_PRICES } from '../../../hooks/billing/prices.ts';
import { contextOf, type ModelRequest } from '../../../hooks/billing/request.ts';
import { hashText } from '../../../hooks/compress/hash.ts';
import type { Transcript } from '../../../hooks/history/model.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { type RequestLog, sizeRecords } from './steps.ts';

/** The requests of one transcript. Each of their ids is a hash, a space and the size of the context. */
export interface Usage {
  requests: ModelRequest[];
  /** They are from the client's log of what was billed, from the conversation's records, or estimated from its text. */
  basis: 'billed' | 'records' | 'estimate';
  /** The numbers of the damaged lines. */
  skipped: number[];
}

export interface Readable extends Found {
  /** The user asked for this one, so a failure to read it is an error. */
  isNamed: boolean;
  /** The neutral format holds no usage, client or model, so those may be in a `usage.json` beside the file. */
  beside?: Omit<RequestLog, 'pricing'> & { agent?: string };
  open: () => Transcript;
}

/** With these prices no input is taken for a write to the cache, so the counts hold at any prices. */
const FREE_WRITES = { ...FLAT_PRICES, cacheWrite: 1 };

function fromRecords({ open, beside }: Readable, isFlat: boolean): Omit<Usage, 'skipped'> {
  const transcript = open();
  const entries = [...transcript.records];
  const logged = transcript.requests.filter((one) => one !== undefined);
  if (logged.some(({ tokens }) => contextOf(tokens) > 0)) return { requests: logged, basis: 'records' };
  const pricing = { isFlat, pricesFor: () => FREE_WRITES };
  const { records } = sizeRecords(entries, { requests: transcript.requests, ...beside, pricing });
  const requests = records.flatMap((record) => record.requests);
  return { requests: requests.map((one) => ({ ...one, model: one.model ?? beside?.model })), basis: 'estimate' };
}

export function readUsage(machine: Machine, log: Readable, isFlat = false): Usage {
  const skipped: number[] = [];
  const billed = readBilled(machine, log, skipped);
  const { requests, basis }: Omit<Usage, 'skipped'> =
    billed.length > 0 ? { requests: billed, basis: 'billed' } : fromRecords(log, isFlat);
  const withHashes = (request: ModelRequest, at: number): ModelRequest => {
    // A request that has neither an id nor a time is known again by its place.
    const ids = request.ids.length > 0 ? request.ids : [`${log.isNamed ? log.path : log.id} ${at}`];
    // Some gateways give every reply the same id, so the size of the context is part of it.
    return { ...request, ids: ids.map((id) => `${hashText(`${log.client} ${id}`)} ${contextOf(request.tokens)}`) };
  };
  return { requests: requests.map(withHashes), basis, skipped };
}
