import { test } from 'vitest';
import { CLIENTS } from '../../clients/registry.ts';
import { contextOf } from '../../hooks/billing/request.ts';
import { LEVERS } from '../../hooks/levers/index.ts';
import type { Lever } from '../../hooks/levers/lever.ts';
import { defaultSettings } from '../../hooks/settings/load.ts';
import { SETTING_KEYS, type SettingKey } from '../../hooks/settings/schema.ts';
import { columns, grouped } from '../../installer/cli/terminal.ts';
import { bill } from './bill.ts';
import { RECORDED_PREFIX } from './mix.ts';
import { type Played, play } from './play.ts';
import { PLAYERS, type Player } from './players.ts';

/** Prices one ordinary conversation on real clients: without tersel, with it, and with each lever off in turn. */

/** Runs that do not wait for commands keep a core busy, so only this many go at once. */
const BUSY_RUNS = 2;

/** The setting that turns a lever off, if it has one and acts in this client by default. */
function switchOf({ isAvailable, pause }: Lever, { id }: Player): SettingKey | undefined {
  const capabilities = CLIENTS.find((client) => client.id === id)?.dialect?.capabilities;
  if (!capabilities) throw new Error(`${id} has no hooks`);
  const defaults = defaultSettings();
  const acts = (changes: object): boolean =>
    isAvailable?.({ settings: { ...defaults, ...changes }, capabilities, conversation: {} }) ?? false;
  if (!acts({})) return undefined;
  return pause?.setting ?? SETTING_KEYS.find((key) => defaults[key] === true && !acts({ [key]: false }));
}

function turnedOff(key: SettingKey): object {
  const [group = '', name] = key.split('.');
  return { [group]: name ? { [name]: false } : false };
}

async function playAll(player: Player, settings: (object | undefined)[]): Promise<Played[][]> {
  const runs: Played[][] = [];
  const waiting = settings.entries();
  const work = async (): Promise<void> => {
    for (const [at, one] of waiting) runs[at] = await play(player, one);
  };
  await Promise.all(Array.from({ length: player.waitsForCommands ? settings.length : BUSY_RUNS }, work));
  return runs;
}

const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

/** `padding` is a number of tokens that lead every request of the main conversation, with tersel or without. */
function dollarsOf(run: Played[], padding: number): number {
  const lead = { content: 'padding', tokens: padding };
  const padded = run.map((sent) => (sent.isSubagent ? sent : { ...sent, blocks: [lead, ...sent.blocks] }));
  return sum(bill(padded).map(({ dollars }) => dollars));
}

function firstTokens(run: Played[], ofSubagent = false): number {
  const first = run.find(({ isSubagent }) => isSubagent === ofSubagent);
  return sum(first?.blocks.map(({ tokens }) => tokens) ?? []);
}

function describeRun(name: string, run: Played[]): string[] {
  const tokens = bill(run).map((billed) => billed.tokens);
  const delegated = run.filter(({ isSubagent }) => isSubagent).length;
  const read = sum(tokens.map(({ cacheRead }) => cacheRead));
  const written = sum(tokens.map(contextOf)) - read;
  const output = sum(tokens.map((one) => one.output));
  const counts = [firstTokens(run), firstTokens(run, true), read, written, output].map(grouped);
  return [name, `${run.length - delegated} + ${delegated}`, ...counts, dollarsOf(run, 0).toFixed(4)];
}

function percent(share: number): string {
  const points = Number((100 * share).toFixed(1));
  return `${points > 0 ? '+' : ''}${points.toFixed(1)}%`;
}

async function report(player: Player): Promise<string> {
  const switches = LEVERS.flatMap((lever) => {
    const key = switchOf(lever, player);
    return key ? [{ title: lever.title, key }] : [];
  });
  const settings = [undefined, {}, ...switches.map(({ key }) => turnedOff(key))];
  const [bare = [], whole = [], ...without] = await playAll(player, settings);

  const runs = [
    ['RUN', 'REQUESTS', 'FIRST', "SUBAGENT'S FIRST", 'READ', 'WRITTEN', 'OUTPUT', 'DOLLARS'],
    describeRun('without tersel', bare),
    describeRun('with tersel', whole),
    ...switches.map(({ key }, at) => describeRun(`  ${key} off`, without[at] ?? [])),
  ];

  const recorded = RECORDED_PREFIX[player.id];
  const shares = [0, Math.max(0, recorded - firstTokens(bare))].map((padding) => {
    const against = (run: Played[]): number =>
      (dollarsOf(whole, padding) - dollarsOf(run, padding)) / dollarsOf(bare, padding);
    const parts = without.map(against);
    return [...parts, against(bare) - sum(parts), against(bare)].map(percent);
  });
  const names = [...switches.map(({ title }) => title), "the rest: tersel's own text, and overlaps", 'in all'];
  const changes = [
    ['CHANGE IN COST', 'FRESH HOME', `PREFIX OF ${grouped(recorded)}`],
    ...names.map((name, at) => [name, ...shares.map((column) => column[at] ?? '')]),
  ];
  return [`${player.title}, ${bare[0]?.model}`, '', ...columns(runs), '', ...columns(changes), ''].join('\n');
}

// One test holds both clients, so that Claude Code works while Codex waits for its commands.
test('an ordinary conversation', async () => {
  const reports = await Promise.all(PLAYERS.map(report));
  process.stdout.write(`\n${reports.join('\n')}\n`);
});
