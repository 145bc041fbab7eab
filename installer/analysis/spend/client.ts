import { describePolicy } from '../../../clients/features.ts';
import { CLIENTS } from '../../../clients/registry.ts';
import type { Capabilities } from '../../../hooks/conversation/capabilities.ts';
import { USUAL_CAPABILITIES } from '../../../hooks/conversation/capabilities.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';

/** The client that a conversation was held in. */
export interface RecordedClient {
  id: string;
  name: string;
  /** Absent where tersel has no hooks. */
  capabilities?: Capabilities;
  /** False for an agent that tersel cannot be installed in. */
  isSupported: boolean;
  /** An organisation's policy switches tersel off there. */
  isBarred?: boolean;
}

/** A neutral transcript that does not say where it comes from gets every lever. */
const UNNAMED: RecordedClient = {
  id: 'neutral',
  name: 'unnamed client',
  capabilities: { ...USUAL_CAPABILITIES, carry: 'in-place', announcesRewinds: true },
  isSupported: true,
};

const slugOf = (name: string): string => name.trim().toLowerCase().replace(/\s+/g, '-');

/** Takes a client's id, or its name. */
export function clientNamed(name = UNNAMED.id): RecordedClient {
  const slug = slugOf(name);
  if (slug === UNNAMED.id) return UNNAMED;
  const client = CLIENTS.find((one) => one.id === slug || slugOf(one.name) === slug);
  if (!client) return { id: slug, name, isSupported: false };
  return { id: client.id, name: client.name, capabilities: client.dialect?.capabilities, isSupported: true };
}

/** The client as it is with this model, which may need no opt-in for its output to shrink. */
export function withModel(client: RecordedClient, model: string | undefined): RecordedClient {
  const optIn = CLIENTS.find(({ id }) => id === client.id)?.optIn;
  if (!model || !optIn || !client.capabilities || optIn.isNeededFor(model)) return client;
  return { ...client, capabilities: { ...client.capabilities, replacingIsOptIn: false } };
}

/** The client as a policy on this machine leaves it. One that is switched off gets nothing, not even the rules. */
export function withPolicy(client: RecordedClient, machine: Machine): RecordedClient {
  const policy = CLIENTS.find(({ id }) => id === client.id)?.findPolicy?.(machine);
  if (!policy || !client.capabilities) return client;
  return {
    ...client,
    capabilities: policy.leaves && { ...client.capabilities, ...policy.leaves },
    isBarred: !policy.leaves,
  };
}

export function describePolicies(machine: Machine, ids: readonly string[]): string[] {
  return CLIENTS.filter(({ id }) => ids.includes(id)).flatMap((client) => {
    const policy = client.findPolicy?.(machine);
    return policy ? describePolicy(client, policy) : [];
  });
}
