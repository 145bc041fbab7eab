import { CLIENTS } from '../../../clients/registry.ts';
import type { Invocation } from '../../cli/command.ts';
import type { JobResult } from '../jobs/run-jobs.ts';
import type { Change } from '../plan/types.ts';
import { PROGRAM_ID, VERSION } from '../program/program.ts';
import { actionOf, describeFiles, diffOf } from './files.ts';

const STYLES = {
  installed: 'green',
  updated: 'green',
  downgraded: 'yellow',
  removed: 'green',
  unchanged: 'dim',
  skipped: 'yellow',
  failed: 'red',
} as const;

function keptNotes(changes: Change[]): string[] {
  return changes.flatMap(({ path, kept }) =>
    kept ? [`tersel's part of ${path} has text that may be yours. A copy goes to ${kept.path}`] : [],
  );
}

interface Layout {
  title?: string;
  /** A client can have one job in its own folder and one in the repository. These are the changes of both. */
  together?: Change[];
}

export function describeJob(result: JobResult, invocation: Invocation, { title, together }: Layout = {}): string[] {
  const { client, status, changes, notes, reason, clientVersion, outlook = [] } = result;
  const { paint } = invocation.terminal;
  const dryRun = invocation.has('dry-run');
  const name = title ?? CLIENTS.find(({ id }) => id === client)?.name ?? `${client} ${VERSION}`;
  const heading = clientVersion ? `${name} ${clientVersion}` : name;
  const outcome = dryRun && (STYLES[status] === 'green' || status === 'downgraded') ? `would be ${status}` : status;
  return [
    `${paint('bold', heading)}: ${paint(STYLES[status], outcome)}${reason ? `: ${reason}` : ''}`,
    ...describeFiles(changes, together ?? changes, invocation),
    ...outlook.map((line) => `  ${line}`),
    ...[...notes, ...keptNotes(changes)].map((note) => `  ${paint('yellow', 'note')}: ${note}`),
  ];
}

/** Prints what was done, then `next`, and returns the exit status. `summary` replaces the account by client. */
export function reportJobs(
  invocation: Invocation,
  results: JobResult[],
  next: string[],
  summary?: { lines: string[]; data: object },
): number {
  const dryRun = invocation.has('dry-run');
  const ok = results.every(({ status }) => status !== 'failed');
  const data = results.map(({ changes, installation: _recorded, ...result }) => ({
    ...result,
    files: changes.map((change) => ({
      path: change.path,
      action: actionOf(change),
      edits: change.edits,
      kept: change.kept?.path,
      diff: dryRun ? diffOf(change).join('\n') : undefined,
    })),
  }));
  // A dry run is read for what happens to the user's files, so the program's come last.
  const isLast = ({ client }: JobResult): number => Number(dryRun && client === PROGRAM_ID);
  const inOrder = [...results].sort((a, b) => isLast(a) - isLast(b));
  const describe = (result: JobResult): string[] => {
    const together = results.flatMap(({ client, changes }) => (client === result.client ? changes : []));
    return describeJob(result, invocation, { together });
  };
  const closing = dryRun && results.length > 0 ? [...next, 'Dry run: nothing was changed.'] : next;
  invocation.terminal.report({ version: VERSION, ok, dryRun, results: data, ...summary?.data, next: closing }, () => [
    ...(summary?.lines ?? inOrder.flatMap(describe)),
    ...(results.length > 0 && closing.length > 0 ? [''] : []),
    ...closing,
  ]);
  return ok ? 0 : 1;
}
