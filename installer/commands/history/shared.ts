import { findPack } from '../../../hooks/state/pack-folder.ts';
import { damageReport, loadPack, type StoredPack } from '../../../hooks/state/packs.ts';
import type { Invocation } from '../../command.ts';
import { UsageError } from '../../errors.ts';
import { grouped } from '../../terminal.ts';

/** On standard error, so that `--json` and pipes stay clean. */
export function warn(message: string): void {
  console.error(`tersel: ${message}`);
}

export function operand({ operands }: Invocation, at: number, what: string): string {
  const value = operands[at];
  if (!value?.trim()) throw new UsageError(`give ${what}.`);
  return value;
}

export const A_PACK = 'a pack: an id from "tersel list", "last" or a file';

/** Shows what is intact of the pack named first. Damage is then reported, and makes the exit status 1. */
export function withPack(invocation: Invocation, show: (pack: StoredPack) => void): number {
  const pack = loadPack(findPack(invocation.machine, operand(invocation, 0, A_PACK)));
  show(pack);
  const damage = damageReport(pack);
  if (damage) warn(damage);
  return damage ? 1 : 0;
}

export function countFlag({ values }: Invocation, flag: string, fallback: number): number {
  const value = values(flag).at(-1) ?? String(fallback);
  if (!/^[1-9]\d*$/.test(value)) throw new UsageError(`--${flag} is "${value}". Give a whole number from 1.`);
  return Number(value);
}

/** Says nothing about work that is over within a second, and then a line a second at most. */
export function showProgress(): (records: number) => void {
  let last = Date.now();
  return (records) => {
    if (Date.now() - last < 1000) return;
    last = Date.now();
    warn(`packing, ${grouped(records)} records so far`);
  };
}
