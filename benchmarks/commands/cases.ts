import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { noisyLog, sourceFile } from '../../scripts/testing/rig/samples.ts';
import { type Home, writeFile } from './home.ts';
import { QUERY } from './text.ts';

export interface Case {
  /** Its first word is the command, by which it is selected. */
  name: string;
  /** The default is the words of the name. */
  args?: string[];
  /** The installed Claude Code hook gets this event, in place of a command. */
  event?: object;
  input?: string;
  env?: Record<string, string>;
  /** It changes the home or fills a cache, so it runs once, and the home is restored afterwards. */
  writes?: true;
  /** These run first, and are not timed. */
  after?: Partial<Case>[];
  prepare?: () => void;
}

/** The first run finds nothing cached. The second follows it. */
function firstAndLater(name: string, args: string[]): Case[] {
  return [
    { name: `${name}, first`, args, writes: true },
    { name: `${name}, later`, args, writes: true, after: [{ args }] },
  ];
}

function hookCases({ home, cwd, ordinary }: Home): Case[] {
  const transcript_path = join(home, '.local/ending.jsonl');
  const eventOf = (hook_event_name: string, more = {}): object => ({
    hook_event_name,
    session_id: 'timed',
    cwd,
    transcript_path,
    ...more,
  });
  const start = eventOf('SessionStart', { source: 'startup' });
  const prompt = eventOf('UserPromptSubmit', { prompt: 'go on' });
  const end = eventOf('SessionEnd', { reason: 'other' });
  const prepare = (): void => cpSync(ordinary, transcript_path);
  const makeSweepDue = (): void => rmSync(join(home, '.local/state/tersel/swept'), { force: true });
  const earlier = [{ event: start }, { event: prompt }];
  return [
    { name: 'hook start', event: start, after: [{ event: start }] },
    { name: 'hook prompt', event: prompt, after: earlier },
    { name: 'hook end', event: end, after: earlier, prepare, writes: true },
    { name: 'hook start, sweep due', event: start, after: earlier, prepare: makeSweepDue, writes: true },
  ];
}

export function casesFor(place: Home): Case[] {
  const { home, longestPack, alikePacks, original } = place;
  const source = join(home, '.local/steps.ts');
  const log = noisyLog(30_000);
  const env = { XDG_DATA_HOME: place.alike };
  const plain = (...names: string[]): Case[] => names.map((name) => ({ name }));
  const onLongest = (name: string, ...more: string[]): Case => ({ name, args: [name, longestPack, ...more] });
  return [
    { name: 'install', args: ['install', '--only', 'claude', '--only', 'codex'] },
    ...plain('update', 'status', 'clients', 'doctor claude', 'config list', 'trust --revoke', 'off', 'on'),
    { name: 'uninstall', writes: true },
    ...plain('replay', 'discover', 'calibrate', 'benchmark'),
    ...firstAndLater('stats', ['stats']),
    ...plain('context', 'trim --dry-run', 'compress-md --all --dry-run', 'originals'),
    { name: 'cat', args: ['cat', original] },
    { name: 'reduce', input: log },
    { name: 'reduce-json', input: JSON.stringify({ toolName: 'Bash', command: 'make', exitCode: 0, output: log }) },
    { name: 'wrap', args: ['wrap', '--', process.execPath, '-p', '1'] },
    { name: 'decode', input: '[1, 2]' },
    { name: 'outline', args: ['outline', source], prepare: () => writeFile(source, sourceFile(30_000)) },
    ...plain('verify', 'protocol', 'packs', 'packs --conversations', 'carry last', 'carry longest'),
    { name: 'pack last', writes: true },
    { name: 'pack longest', writes: true },
    onLongest('read'),
    onLongest('map'),
    onLongest('range', '10-20'),
    onLongest('unpack'),
    { ...onLongest('search', QUERY), name: 'search one pack' },
    ...firstAndLater('search', ['search', QUERY]),
    ...firstAndLater('search --all', ['search', '--all', QUERY]),
    { name: 'merge' },
    { name: 'merge auto', writes: true },
    { name: 'merge of alike packs', args: ['merge'], env },
    { name: 'merge --json of alike packs', args: ['merge', '--json'], env },
    { name: 'merge auto of alike packs', args: ['merge', 'auto'], env, writes: true },
    { name: 'merge two', args: ['merge', ...alikePacks], writes: true },
    { name: 'undo', after: [{ args: ['merge', ...alikePacks] }], writes: true },
    { ...onLongest('forget'), writes: true },
    {
      name: 'forget a merge of alike packs',
      args: ['forget', 'last'],
      env,
      after: [{ args: ['merge', 'auto'], env }],
      writes: true,
    },
    { name: 'mcp', input: `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n` },
    ...plain('completions bash', 'help all'),
    ...hookCases(place),
  ];
}
