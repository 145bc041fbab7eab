import { existsSync, rmSync } from 'node:fs';
import { CLIENTS } from '../../../clients/registry.ts';
import type { Artifact, Client } from '../../../clients/types.ts';
import { ownPath, xdgFolder } from '../../../hooks/platform/machine.ts';
import type { Invocation } from '../../cli/command.ts';
import { explain } from '../../cli/errors.ts';
import { applyPlan, StalePlan } from '../plan/apply.ts';
import { dropUnusedBackups } from '../plan/backups.ts';
import { installationAt, makePlan } from '../plan/plan.ts';
import type { Change, Place, Plan, TrimGoal } from '../plan/types.ts';
import { isNewer } from '../program/newer-version.ts';
import { PROGRAM_ID, VERSION } from '../program/program.ts';
import { loadRecord } from '../recognise/load.ts';
import { missingFolders, removeDraftsBeside, removeEmptyFolders } from '../record/folders.ts';
import type { Standing } from '../record/gaps.ts';
import { leadsOutside } from '../record/links.ts';
import { withLock } from '../record/lock.ts';
import { backupPath, type Entry, type Installation, type InstallRecord, recordPath } from '../record/record.ts';
import type { Selection } from '../record/selection.ts';

/** Says in words what tersel has put in a file of the user's, or taken out of it. */

/** By the first key of the value, or the first two. These names are the same in every client that has them. */
const PURPOSES = new Map([
  ['hooks', "tersel's hooks"],
  ['statusLine', "tersel's status line"],
  ['mcpServers.tersel', "tersel's MCP server"],
  ['mcp_servers.tersel', "tersel's MCP server"],
  ['plugin', "tersel's plugin"],
  ['packages', "tersel's package"],
]);

/** What the entries in one file are called, each with the client's reason for it, if it gives one. */
function namesIn(path: string, entries: Entry[], client?: Client): Map<string, string | undefined> {
  const names = new Map<string, string | undefined>();
  for (const entry of entries.filter((one) => one.path === path)) {
    if (entry.kind === 'block') names.set('the rules, in a marked block', undefined);
    if (!('value' in entry)) continue;
    const keys = entry.kind === 'toml' ? [...entry.table, entry.key] : entry.keys;
    const key = keys.join('.');
    const purpose = PURPOSES.get(keys[0] ?? '') ?? PURPOSES.get(keys.slice(0, 2).join('.'));
    names.set(
      purpose ?? `${key} = ${'bare' in entry && entry.bare ? entry.value : JSON.stringify(entry.value)}`,
      client?.reasons?.[key],
    );
  }
  return names;
}

function describeEdits(path: string, before: Entry[], after: Entry[], client?: Client): string[] {
  const old = namesIn(path, before);
  const next = namesIn(path, after, client);
  const removed = [...old.keys()].filter((name) => !next.has(name));
  const added = [...next].filter(([name]) => !old.has(name));
  const edits = [
    ...removed.map((name) => `removes ${name}`),
    ...added.map(([name, reason]) => (reason ? `adds ${name}, ${reason}` : `adds ${name}`)),
  ];
  return edits.length > 0 ? edits : [...next.keys()].map((name) => `updates ${name}`);
}

export interface Job extends Place {
  /** `planned` lists the files that will hold the rules after this run. */
  artifacts: (planned?: string[]) => Artifact[];
  /** The reason to skip this job, if there is one. */
  skip?: string;
  /** What the report says beside the changes. */
  note?: string;
  trim?: TrimGoal;
}

export interface JobResult extends Standing {
  client: string;
  root: string;
  status: 'installed' | 'updated' | 'downgraded' | 'unchanged' | 'removed' | 'skipped' | 'failed';
  changes: Change[];
  notes: string[];
  /** Why it was skipped or failed, or the versions of a downgrade. */
  reason?: string;
  /** As it is after this run, or would be. Absent if the job left nothing installed, or did not succeed. */
  installation?: Installation;

  /** What will and will not happen from now on, in sentences. */
  outlook?: string[];
}

/** `--dry-run` and `--force` are read from it. */
interface Run extends Pick<Invocation, 'machine' | 'has'> {
  selection?: Selection;
}

const ATTEMPTS = 5;

function statusOf(artifacts: Artifact[], changes: Change[], earlier?: Installation): JobResult['status'] {
  if (artifacts.length === 0) return 'removed';
  if (!earlier) return 'installed';
  if (isNewer(earlier.version, VERSION)) return 'downgraded';
  return changes.length > 0 ? 'updated' : 'unchanged';
}

function withEdits({ client: id, changes, entries }: Plan, earlier?: Installation): Change[] {
  const client = CLIENTS.find((one) => one.id === id);
  return changes.map((change) => {
    if (change.own) return change;
    const edits = describeEdits(change.path, earlier?.entries ?? [], entries, client);
    return { ...change, edits: [...edits, ...(change.edits ?? [])] };
  });
}

function runJob({ machine, has }: Run, record: InstallRecord, job: Job): JobResult {
  const blank = { client: job.client, root: job.root, changes: [], notes: [] };
  if (job.skip) return { ...blank, status: 'skipped', reason: job.skip };
  const earlier = installationAt(record, job);
  for (let attempt = 1; ; attempt++) {
    try {
      const artifacts = job.artifacts();
      const plan = makePlan(machine, record, { ...job, artifacts }, has('force'));
      if (!has('dry-run')) applyPlan(machine, record, plan);
      const { leftOut, leftOutside, entries } = plan;
      const changes = withEdits(plan, earlier);
      if (artifacts.length === 0 && changes.length === 0 && leftOutside.length > 0)
        return { ...blank, status: 'skipped', reason: [...leftOutside, ...leftOut].join(' ') };
      const notes = [...plan.notes, ...leftOutside, ...(job.note ? [job.note] : [])];
      // An install can do without a read-only file, unless that was all of it. An uninstall is not done until all is gone.
      if (leftOut.length > 0 && (artifacts.length === 0 || entries.length === 0))
        return { ...blank, status: 'failed', changes, notes, reason: leftOut.join(' ') };
      const status = statusOf(artifacts, changes, earlier);
      const reason = status === 'downgraded' ? `from ${earlier?.version} to ${VERSION}` : undefined;
      const { client, root, project, options } = plan;
      const installation =
        entries.length > 0 ? { client, root, project, options, version: VERSION, entries } : undefined;
      return { ...blank, status, changes, notes: [...notes, ...leftOut], reason, installation };
    } catch (error) {
      if (!(error instanceof StalePlan) || attempt === ATTEMPTS)
        return { ...blank, status: 'failed', reason: explain(error) };
    }
  }
}

/** One client's failure does not stop the others. Hooks run the program, so a failure of either skips the other. */
function runAll(run: Run, record: InstallRecord, jobs: Job[]): JobResult[] {
  const results: JobResult[] = [];
  for (const job of jobs) {
    const failed = results.find(
      ({ status, client }) => status === 'failed' && [client, job.client].includes(PROGRAM_ID),
    );
    results.push(runJob(run, record, failed ? { ...job, skip: `${failed.client} failed` } : job));
  }
  return results;
}

/** Chooses jobs from the record and does them, under a lock unless it is a dry run. */
export function runJobs(run: Run, choose: (record: InstallRecord) => Job[]): JobResult[] {
  const { machine, has, selection } = run;
  const load = (): InstallRecord => loadRecord(machine, has('force'), selection).record;
  const preview = load();
  const jobs = choose(preview);
  const data = ownPath(machine, 'data');
  // With nothing to do there may still be something that a killed run left.
  const idle = jobs.every(({ skip }) => skip) && !existsSync(data);
  if (has('dry-run') || idle) return runAll(run, preview, jobs);
  const backups = ownPath(machine, 'data', 'backups');
  // Hooks create the state and config folders later, so they are recorded now for uninstall to remove.
  let folders = [backups, xdgFolder(machine, 'state'), xdgFolder(machine, 'config')].flatMap(missingFolders);
  let emptied = false;
  const results = withLock(data, () => {
    const record = load();
    const changed = Object.keys(record.originals).filter((path) => !leadsOutside(machine, record.installations, path));
    removeDraftsBeside([recordPath(machine), backupPath(machine, 'any'), ...changed]);
    folders = [...new Set([...record.folders, ...folders])];
    record.folders = folders;
    const done = runAll(run, record, choose(record));
    emptied = record.installations.length === 0;
    if (emptied) {
      dropUnusedBackups(machine, record);
      // The folders go while the record still lists them. Those that hold the record itself go below.
      removeEmptyFolders([...folders, backups]);
      rmSync(recordPath(machine), { force: true });
    }
    return done;
  });
  if (emptied) removeEmptyFolders([...folders, data]);
  return results;
}
