import type { Group, Subcommand } from '../cli/command.ts';
import { benchmark } from './benchmark.ts';
import { calibrate } from './calibrate.ts';
import { carry } from './carry.ts';
import { cat } from './cat.ts';
import { clients } from './clients.ts';
import { completions } from './completions.ts';
import { compressMd } from './compress-md.ts';
import { config } from './config.ts';
import { context } from './context.ts';
import { decode } from './decode.ts';
import { discover } from './discover.ts';
import { doctor } from './doctor.ts';
import { help } from './help.ts';
import { install } from './install.ts';
import { forget, list } from './list.ts';
import { mcp, protocol } from './mcp.ts';
import { merge, undo } from './merge.ts';
import { originals } from './originals.ts';
import { outlineCommand } from './outline.ts';
import { pack } from './pack.ts';
import { map, range, read, unpack } from './read.ts';
import { reduce } from './reduce.ts';
import { reduceJson } from './reduce-json.ts';
import { replay } from './replay.ts';
import { search } from './search.ts';
import { stats } from './stats.ts';
import { off, on, status } from './status.ts';
import { trim } from './trim.ts';
import { trust } from './trust.ts';
import { uninstall } from './uninstall.ts';
import { update } from './update.ts';
import { verify } from './verify.ts';
import { wrap } from './wrap.ts';

/** What everyone needs, which `--help` shows. */
export const EVERYDAY: readonly [Subcommand, ...Subcommand[]] = [
  install,
  status,
  on,
  off,
  replay,
  stats,
  trim,
  doctor,
  clients,
  config,
];

/** `help all` lists them in this order. */
export const GROUPS: readonly Group[] = [
  { title: 'Set up', subcommands: [install, update, uninstall, status, on, off, clients, doctor, config, trust] },
  { title: 'Spend and savings', subcommands: [replay, stats, discover, calibrate, benchmark] },
  { title: 'What every request holds', subcommands: [context, trim, compressMd] },
  {
    title: 'Tool output',
    subcommands: [originals, cat, reduce, reduceJson, wrap, decode, outlineCommand, verify, protocol],
  },
  { title: 'History', subcommands: [pack, carry, list, read, map, search, range, unpack, merge, undo, forget] },
  {
    title: 'Other',
    subcommands: [mcp, completions(() => SUBCOMMANDS), help(() => ({ everyday: EVERYDAY, groups: GROUPS }))],
  },
];

const ALL = GROUPS.flatMap(({ subcommands }) => subcommands);

/** The first runs when none is named. */
export const SUBCOMMANDS: readonly [Subcommand, ...Subcommand[]] = [install, ...ALL.filter((one) => one !== install)];
