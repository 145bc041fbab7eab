import { appendFileSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { openTranscript } from '../../clients/shared/transcripts/open.ts';
import { updateState } from '../../hooks/conversation/state.ts';
import type { LedgerEntry } from '../../hooks/ledger/entry.ts';
import { contextKey, ledgerPath } from '../../hooks/ledger/ledger.ts';
import { packPath } from '../../hooks/packs/folder.ts';
import { loadPack } from '../../hooks/packs/load.ts';
import { savePack } from '../../hooks/packs/save.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { DAY_MS } from '../../hooks/platform/time.ts';
import { historyPath, saveHistoryFile } from '../../hooks/storage/history-file.ts';
import { defaultSpillFolder, saveOriginal, spillPath } from '../../hooks/storage/spill.ts';
import { makeWriter, type Writer } from './text.ts';
import { inventTranscript, type Plan, type Project, placeOf } from './transcripts.ts';

const SEED = 1;
/** These three are for a home of scale 1. */
const TRANSCRIPTS = 50;
const BYTES = 40e6;
const JOB_RUNS = 50;
/** The longest conversation has this share of a home's bytes, up to a size that real ones reach. */
const LONGEST = { share: 0.1, bytes: 20e6 };
const PROJECTS = ['shop', 'api', 'site', 'infra', 'mobile', 'docs'];
const DAYS = 28;

/** What the commands are given to work on. */
export interface Home {
  home: string;
  /** The busiest project. */
  cwd: string;
  /** A data folder with nothing but runs of one job, twice as many as the home has. */
  alike: string;
  /** The transcript of a conversation of the mean size, which no client lists and no pack holds. */
  ordinary: string;
  longestPack: string;
  alikePacks: string[];
  original: string;
}

const machineAt = (home: string, env = {}): Machine => ({ env, platform: process.platform, home, cwd: home });

export function writeFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Packs as a hook does, but in an empty folder, since saving a pack looks at all the others. */
function addPack(machine: Machine, transcript: string): string {
  const scratch = machineAt(join(machine.home, 'scratch'));
  const { header, file } = savePack(scratch, openTranscript(scratch, transcript), { automatic: true });
  const path = packPath(machine, header.id);
  mkdirSync(dirname(path), { recursive: true });
  renameSync(file, path);
  rmSync(scratch.home, { recursive: true });
  return header.id;
}

function makeProject(write: Writer, cwd: string): Project {
  writeFile(join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
  writeFile(join(cwd, 'CLAUDE.md'), `# Notes\n\n${write.prose(60)}\n`);
  const files = Array.from({ length: 400 }, () => ({ path: write.path(), text: write.source(20 + write.below(200)) }));
  return { cwd, files };
}

/** Writes what the hooks leave of a conversation: a ledger entry for every third request, and some originals. */
function addLedger(write: Writer, machine: Machine, { client, id, project, start }: Plan, requests: number): string[] {
  const originals: string[] = [];
  for (let request = 0; request < requests; request += 3) {
    const { command, output } = write.shell(100);
    const entry: LedgerEntry = {
      version: 1,
      time: Math.round(start) + request * 8000,
      client,
      project: basename(project.cwd),
      context: contextKey(client, id),
      event: 'replace',
      label: command.split(' ')[0],
      charsBefore: output.length,
      charsAfter: output.length >> 1,
      tokensBefore: output.length >> 2,
      tokensAfter: output.length >> 3,
    };
    if (request % 30 === 0) {
      const path = spillPath(defaultSpillFolder(machine), output);
      saveOriginal(machine, path, output);
      entry.original = basename(path, '.txt');
      originals.push(entry.original);
    }
    appendFileSync(ledgerPath(machine), `${JSON.stringify(entry)}\n`);
  }
  return originals;
}

/** Packs of a scheduled job, which works on the same file and whose request differs only in a number. Their transcripts are gone. */
function addJobRuns(write: Writer, machine: Machine, whole: Project, count: number): string[] {
  const job = write.prose(8);
  const project = { ...whole, files: whole.files.slice(0, 1) };
  const path = join(machine.home, 'run.jsonl');
  const ids = Array.from({ length: count }, (_, run) => {
    const start = Date.now() - (1 + (DAYS * run) / count) * DAY_MS;
    const opening = `${job}\nFind out why nightly build ${4000 + run} of the release branch failed, and fix it.`;
    const plan: Plan = { client: 'claude', id: write.uuid(), project, start, bytes: 40_000, opening, followUps: 0 };
    const { text, end } = inventTranscript(write, plan);
    writeFile(path, text);
    utimesSync(path, new Date(end), new Date(end));
    return addPack(machine, path);
  });
  rmSync(path);
  return ids;
}

/** Most conversations are short and a few are long. The first is the longest. */
function inventSizes(write: Writer, scale: number): number[] {
  const longest = Math.min(LONGEST.share * BYTES * scale, LONGEST.bytes);
  const weights = Array.from({ length: TRANSCRIPTS * scale - 1 }, () => 60 ** write.random());
  const sum = weights.reduce((total, weight) => total + weight);
  return [longest, ...weights.map((weight) => (weight / sum) * (BYTES * scale - longest))];
}

/** Lays out a month's work in `folder`. Nothing is installed there yet. */
export function layOutHome(folder: string, scale: number): Home {
  const write = makeWriter(SEED);
  const home = join(folder, 'home');
  const machine = machineAt(home);
  const projects = PROJECTS.map((name) => makeProject(write, join(home, 'code', name)));
  const busiest = projects[0] as Project;
  const originals: string[] = [];
  const planOf = (bytes: number, at: number): Plan => ({
    client: at % 3 === 2 ? 'codex' : 'claude',
    id: write.uuid(),
    project: at === 0 ? busiest : write.pick(projects),
    start: Date.now() - (1 + DAYS * write.random()) * DAY_MS,
    bytes,
    opening: write.prose(3),
    followUps: 0.1,
  });
  const packs = inventSizes(write, scale).map((bytes, at) => {
    const plan = planOf(bytes, at);
    const path = join(home, placeOf(plan));
    const { text, requests, end } = inventTranscript(write, plan);
    writeFile(path, text);
    utimesSync(path, new Date(end), new Date(end));
    originals.push(...addLedger(write, machine, plan, requests));
    const pack = addPack(machine, path);
    const historyFiles = at % 10 === 0 ? [historyPath(machine, pack)] : [];
    for (const file of historyFiles) saveHistoryFile(machine, file, loadPack(packPath(machine, pack)).records());
    updateState({ machine, client: plan.client, id: plan.id }, { historyFiles });
    return pack;
  });
  const alikePacks = addJobRuns(write, machine, busiest, JOB_RUNS * scale).slice(0, 2);
  const alike = join(home, '.local/alike');
  addJobRuns(write, machineAt(home, { XDG_DATA_HOME: alike }), busiest, 2 * JOB_RUNS * scale);
  const ordinary = join(folder, 'ordinary.jsonl');
  writeFile(ordinary, inventTranscript(write, planOf(BYTES / TRANSCRIPTS, 0)).text);
  return {
    home,
    cwd: busiest.cwd,
    alike,
    ordinary,
    longestPack: packs[0] ?? '',
    alikePacks,
    original: originals[0] ?? '',
  };
}
