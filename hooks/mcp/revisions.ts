import { asFields } from '../values.ts';
import type { Input } from './tool.ts';

/**
 * Up to 2025-11-25, a client and a server agree on a revision in an `initialize` handshake. From 2026-07-28 there is
 * no handshake, and each request names its revision in `_meta`. The server speaks both, and keeps no state for either.
 */

/** The part of a JSON-RPC response that follows its id. */
export type Answer = { result: object } | { error: { code: number; message: string; data?: object } };

const STATELESS_REVISION = '2026-07-28';
const HANDSHAKE_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const REVISIONS = [STATELESS_REVISION, ...HANDSHAKE_REVISIONS];

const REVISION_KEY = 'io.modelcontextprotocol/protocolVersion';
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
const SERVER_KEY = 'io.modelcontextprotocol/serverInfo';

const CAPABILITIES = { tools: {} };
const CACHEABLE_METHODS = ['server/discover', 'tools/list'];
/** The list of tools depends on the user's settings, so a client must not keep it for the server's next start. */
const CACHE_HINTS = { ttlMs: 0, cacheScope: 'private' };

export const DISCOVERY = { supportedVersions: REVISIONS, capabilities: CAPABILITIES };

export function failure(code: number, message: string, data?: object): Answer {
  return { error: { code, message, data } };
}

export function handshake(params: Input, version: string): object {
  const protocolVersion = HANDSHAKE_REVISIONS.find((one) => one === params.protocolVersion) ?? HANDSHAKE_REVISIONS[0];
  return { protocolVersion, capabilities: CAPABILITIES, serverInfo: { name: 'tersel', version } };
}

/** The error for a request that names a revision which is not spoken here, or lacks what its revision requires. */
export function refuseRevision(params: Input): Answer | undefined {
  const meta = asFields(params._meta);
  const requested = meta[REVISION_KEY];
  if (requested === undefined) return undefined;
  if (typeof requested !== 'string') return failure(-32602, `${REVISION_KEY} in _meta must be a string`);
  if (!REVISIONS.includes(requested))
    return failure(-32022, 'Unsupported protocol version', { supported: REVISIONS, requested });
  if (requested === STATELESS_REVISION && !meta[CAPABILITIES_KEY])
    return failure(-32602, `${CAPABILITIES_KEY} is missing from _meta`);
  return undefined;
}

/** Adds the fields that the stateless revision requires of a result. A client of an older one gets none of them. */
export function inRequestedRevision(answer: Answer, method: string, params: Input, version: string): Answer {
  const isStateless = method === 'server/discover' || asFields(params._meta)[REVISION_KEY] === STATELESS_REVISION;
  if (!isStateless || 'error' in answer) return answer;
  const hints = CACHEABLE_METHODS.includes(method) ? CACHE_HINTS : {};
  const _meta = { [SERVER_KEY]: { name: 'tersel', version } };
  return { result: { resultType: 'complete', ...hints, _meta, ...answer.result } };
}
