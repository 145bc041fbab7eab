import { describePolicy, featuresOf, underPolicy } from '../../../clients/features.ts';
import type { Client, Target } from '../../../clients/types.ts';
import { mayPackUnasked } from '../../../hooks/conversation/state.ts';
import { lastingSettings } from '../../../hooks/settings/load.ts';
import type { SettingKey, Settings } from '../../../hooks/settings/schema.ts';
import type { Installation } from './record.ts';

/** What a client does not get as it is set up here. `doctor`, `status` and the install summary all say this. */

export interface Standing {
  /** The version of the client, where it could be found. */
  clientVersion?: string;
  gaps?: string[];
}

/** The client's opt-in, unless it is in force. */
export function missingOptIn({ optIn }: Client, target: Target): Client['optIn'] {
  return optIn && !optIn.isInForce(target) ? optIn : undefined;
}

/** What an organisation's policy takes away here, as a sentence. */
export function policyNotice(client: Client, { machine }: Target): string | undefined {
  const policy = client.findPolicy?.(machine);
  return policy && describePolicy(client, policy);
}

export function asAllowed(client: Client, { machine }: Target): Client {
  return underPolicy(client, client.findPolicy?.(machine));
}

function outputGaps(client: Client, target: Target): string[] {
  if (missingOptIn(client, target) || client.isConfined?.(target)) return ['shorter tool output'];
  const { shell, failed } = featuresOf(client);
  if (!shell) return ['shorter shell output'];
  return failed ? [] : ['shorter output of failed commands'];
}

export function carriesByItself({ dialect }: Client, settings: Settings): boolean {
  return (
    dialect?.capabilities.carry === 'in-place' &&
    ['auto', 'always'].includes(settings.carry) &&
    mayPackUnasked({}, settings)
  );
}

function carryGaps(client: Client, settings: Settings): string[] {
  if (client.dialect?.capabilities.carry === 'none') return ['a carry of long conversations'];
  // Being switched off is said once, and not for each client.
  return carriesByItself(client, { ...settings, defaultMode: 'on' })
    ? []
    : ['an automatic carry of long conversations'];
}

/** Undefined for a client that has no tools to defer. */
export function defersTools(
  { canDeferTools, dialect }: Client,
  target: Target,
  settings: Settings,
): boolean | undefined {
  const hasAny = Object.keys(dialect?.capabilities.deferrableTools ?? {}).length > 0;
  return canDeferTools && hasAny && settings.deferTools && canDeferTools(target);
}

function badgeGaps({ dialect }: Client, { entries }: Installation): string[] {
  const hasSlot = entries.some((entry) => 'keys' in entry && entry.keys[0] === 'statusLine');
  if (dialect?.capabilities.badge !== 'status-line' || hasSlot) return [];
  return ["tersel's status line (--statusline puts it below your own)"];
}

export function gapsOf(described: Client, target: Target, installation: Installation): string[] {
  if (!described.dialect) return ['anything but the rules, since tersel has no hook for it'];
  const client = asAllowed(described, target);
  if (!client.dialect) return ['anything from tersel'];
  const settings = lastingSettings(target.machine);
  return [
    ...outputGaps(client, target),
    ...carryGaps(client, settings),
    ...(defersTools(client, target, settings) === false ? ['its seldom-used tools deferred'] : []),
    ...badgeGaps(client, installation),
  ];
}

export function describeGaps(gaps: string[]): string {
  return `It does not get ${gaps.join(', or ')}.`;
}

/** What the user's own settings take from every client. */
export function settingGaps(settings: Settings): { key: SettingKey; message: string }[] {
  if (settings.defaultMode === 'off')
    return [{ key: 'defaultMode', message: 'tersel is off, unless you switch it on in a conversation.' }];
  if (!settings['compress.enabled'])
    return [{ key: 'compress.enabled', message: 'compress.enabled is false, so no tool output shrinks.' }];
  return [];
}
