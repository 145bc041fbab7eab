import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { nodeAt } from '../../hooks/platform/jsonc/edit.ts';
import { parseObject } from '../../hooks/platform/jsonc/parse.ts';
import { valueAt } from '../../hooks/values.ts';
import { editCommand } from '../shared/install/inspect.ts';
import { withoutNames } from '../shared/install/traces.ts';
import type { OptIn, Problem, Target, Trace } from '../types.ts';
import { isConfined } from './confinement.ts';

/** Enabling a plugin is the user's consent to it, so tersel adds nothing to OpenClaw's settings. */

export const ENABLE = 'openclaw plugins enable tersel';
export const ALLOW = 'openclaw config set plugins.entries.tersel.hooks.allowConversationAccess true';

const SHORTEN = 'openclaw-shorten';

/**
 * OpenClaw cuts every result as soon as any plugin asks for results, whichever tools the plugin names. Its other hooks
 * come after that cut, or cannot change what the model reads in this turn, so the loss has to be the user's choice.
 */
export const optIn: OptIn = {
  option: SHORTEN,
  isInForce: ({ options }) => options.includes(SHORTEN),
  isNeededFor: () => true,
  without: 'No output shrinks in OpenClaw, so stats will show only what the rules cost.',
  trade: 'Output can shrink, but OpenClaw then drops all past its first 100,000 characters, with the last error.',
  question: 'Shorten output in OpenClaw?',
};

const JSON5_TOKEN = /"(?:\\.|[^"\\])*"|\/\/.*|\/\*[\s\S]*?\*\/|'((?:\\.|[^'\\])*)'|([A-Za-z_$][\w$]*)(?=\s*:)/g;

function configPath({ machine, root }: Pick<Target, 'machine' | 'root'>): string {
  return machine.env.OPENCLAW_CONFIG_PATH?.replace(/^~/, () => machine.home) || join(root, 'openclaw.json');
}

/** The file is JSON5. Bare keys and single quotes are read, and a file with its rarer forms gives `undefined`. */
function readConfig(target: Target): object | undefined {
  const path = configPath(target);
  const quoted = (token: string, single?: string, bare?: string): string =>
    (single ?? bare) === undefined ? token : JSON.stringify(single ?? bare);
  try {
    return parseObject(path, (readText(path) ?? '').replace(JSON5_TOKEN, quoted));
  } catch {
    return undefined;
  }
}

function isBarred(config: object | undefined): boolean {
  const [allowed = [], denied = []] = ['allow', 'deny'].map((key) => [valueAt(config, ['plugins', key]) ?? []].flat());
  return denied.includes('tersel') || (allowed.length > 0 && !allowed.includes('tersel'));
}

function consentProblems(config: object, path: string): Problem[] {
  const setting = (...keys: string[]): unknown => valueAt(config, ['plugins', ...keys]);
  const entry = (...keys: string[]): unknown => setting('entries', 'tersel', ...keys);
  const edit = editCommand(path);
  const checks: [isWrong: boolean, message: string, fix: string][] = [
    [entry('enabled') !== true, 'you have not enabled the plugin in OpenClaw', ENABLE],
    [entry('hooks', 'allowConversationAccess') !== true, 'the plugin cannot give the rules until you allow it', ALLOW],
    [entry('hooks', 'allowPromptInjection') === false, `allowPromptInjection in ${path} keeps the rules out`, edit],
    [setting('enabled') === false, `plugins.enabled in ${path} turns all plugins off`, edit],
    [isBarred(config), `plugins.allow or plugins.deny in ${path} keeps tersel out`, edit],
  ];
  return checks.flatMap(([isWrong, message, fix]) => (isWrong ? [{ level: 'fail', message, fix }] : []));
}

export function confines(target: Target): boolean {
  return isConfined(readConfig(target) ?? {});
}

export function problems(target: Target): Problem[] {
  const path = configPath(target);
  const config = readConfig(target);
  const warn = (message: string): Problem => ({ level: 'warn', message, fix: editCommand(path) });
  if (!config) {
    const message = `tersel could not read ${path}, so it cannot tell whether the plugin is enabled`;
    return [{ level: 'warn', message, fix: 'openclaw config get plugins.entries.tersel  # to see for yourself' }];
  }
  const isIncluded = [config, valueAt(config, ['plugins'])].some((part) => valueAt(part, ['$include']));
  const consent = isIncluded
    ? [warn(`${path} includes other files, so tersel cannot tell whether the plugin is enabled`)]
    : consentProblems(config, path);
  if (!optIn.isInForce(target) || !isConfined(config)) return consent;
  return [...consent, warn('no output shrinks, since a sandbox or workspaceOnly keeps the model from saved originals')];
}

export function nextStep(target: Target): string {
  const path = configPath(target);
  const config = readConfig(target) ?? {};
  const fixes = consentProblems(config, path).map(({ fix }) => fix);
  const commands = [ENABLE, ALLOW].filter((command) => fixes.includes(command)).map((command) => `"${command}"`);
  return [
    ...(isBarred(config) ? [`First let tersel through plugins.allow and plugins.deny in ${path}.`] : []),
    commands.length > 0 ? `Run ${commands.join(' and ')}, and restart OpenClaw.` : 'Restart OpenClaw.',
    '/toggle switches tersel off and on.',
  ].join(' ');
}

/** An empty `plugins.allow` lets every plugin load, so a list that names only tersel stays. */
function withoutPlugin(text: string): string {
  const without = (rest: string, key: string): string => withoutNames(rest, ['plugins', key], ['tersel']);
  const rest = ['entries', 'deny'].reduce(without, text);
  const next = without(rest, 'allow');
  return nodeAt(next, ['plugins', 'allow'])?.members?.length ? next : rest;
}

export function traces(place: Pick<Target, 'machine' | 'root'>): Trace[] {
  return [{ path: configPath(place), remove: withoutPlugin }];
}

export function leftover(target: Target): string | undefined {
  const path = configPath(target);
  if (!/\btersel["']?\s*[:,\]]/.test(readText(path) ?? '')) return undefined;
  return `Take tersel out of "plugins" in ${path}. Until you do, OpenClaw warns of it, and may refuse to start. An empty plugins.allow lets every plugin load.`;
}
