import { existsSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { UsageError } from '../../installer/cli/errors.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { digest, livePath, readTree, writeTree } from './files.ts';
import { execute, failureOf } from './process.ts';
import type { Workspace } from './workspace.ts';

export const BASELINE = 'bare';
export const PRODUCT = 'tersel';
/** The product without its carry. The two differ in nothing else, so their comparison shows what carrying does. */
export const UNCARRIED = 'no-carry';

/** The conversations stay far below the size at which tersel carries by default. */
const CARRY_TOKENS = 40_000;

export interface Arm {
  name: string;
  /** Changes whenever what the arm installs does. */
  fingerprint: string;
  install?(workspace: Workspace): Promise<void>;
  /** Why a finished run does not stand for this arm, if it does not. */
  fault?(workspace: Workspace): string | undefined;
}

function productArm(name: string, settings?: object): Arm {
  const entry = livePath('../../dist/tersel.js');
  if (!existsSync(entry)) throw new UsageError(`${entry} is missing. Run: npm run build`);
  return {
    name,
    fingerprint: digest([readTree(parse(entry).dir), settings]),
    async install({ home, cwd, env }) {
      if (settings) writeTree(home, { '.config/tersel/config.json': JSON.stringify(settings) });
      const exited = await execute([process.execPath, entry, '--only', 'claude'], { cwd, env, timeoutMs: 60_000 });
      if (exited.status !== 0) throw new Error(`${entry} could not install (${failureOf(exited)}). Run: npm run build`);
    },
    // Hooks fail open, so a broken install would otherwise be measured as a second bare arm.
    fault({ home }) {
      const folder = join(home, '.claude/projects');
      const transcripts = existsSync(folder) ? Object.values(readTree(folder)) : [];
      return transcripts.some((text) => text.includes(RULES_TITLE)) ? undefined : 'the rules did not reach the model';
    },
  };
}

function readRules(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`${path} cannot be read (${code}). Give --rules the path of a text file.`);
  }
}

function rulesArm(given: string): Arm {
  const [, name, path = given] = /^([\w.-]+)=(.+)$/.exec(given) ?? [];
  const text = readRules(path);
  if (!text.trim()) throw new UsageError(`${path} is empty. Give --rules a file that holds the rules.`);
  return {
    name: name ?? parse(path).name,
    fingerprint: digest(text),
    install: async ({ home }) => writeTree(home, { '.claude/CLAUDE.md': text }),
  };
}

export function loadArms(ruleFiles: readonly string[], comparesCarry = false): Arm[] {
  const products = comparesCarry
    ? [productArm(PRODUCT, { carryTokens: CARRY_TOKENS }), productArm(UNCARRIED, { carry: 'off' })]
    : [productArm(PRODUCT)];
  const arms: Arm[] = [{ name: BASELINE, fingerprint: 'none' }, ...products];
  for (const given of ruleFiles) {
    const arm = rulesArm(given);
    if (arms.some(({ name }) => name === arm.name))
      throw new UsageError(`${given}: there is already an arm called "${arm.name}". Name it: --rules NAME=FILE`);
    arms.push(arm);
  }
  return arms;
}
