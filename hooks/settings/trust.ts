import { hashText } from '../compress/hash.ts';
import { readStored, writePrivate } from '../platform/files.ts';
import { type Machine, ownPath, projectRoot } from '../platform/machine.ts';
import { isObject } from '../values.ts';

/** The values of a project's settings that the user has agreed to. Each holds only until the repository changes it. */

export function trustedSettingsPath(machine: Machine): string {
  return ownPath(machine, 'data', 'trusted', `${hashText(projectRoot(machine))}-settings.json`);
}

export function readTrustedSettings(machine: Machine): Record<string, unknown> {
  const { version, project, values } = readStored(trustedSettingsPath(machine));
  return version === 1 && project === projectRoot(machine) && isObject(values) ? values : {};
}

export function trustSettings(machine: Machine, values: Record<string, unknown>): void {
  const stored = { version: 1, project: projectRoot(machine), values: { ...readTrustedSettings(machine), ...values } };
  writePrivate(trustedSettingsPath(machine), JSON.stringify(stored));
}
