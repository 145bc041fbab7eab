import { relative } from 'node:path';
import { CLIENTS } from '../../../clients/registry.ts';
import type { Client, Target } from '../../../clients/types.ts';
import { realLocation } from '../../../hooks/platform/repository.ts';
import type { Invocation } from '../../cli/command.ts';
import type { JobResult } from '../jobs/run-jobs.ts';
import { projectFile, rulePaths } from '../plan/targets.ts';
import { describeJob } from '../report/report.ts';

/** Several clients read one file of a repository, so a team's install is reported by file. */

interface RuleFile {
  path: string;
  readers: Client[];
}

/** The file from which each client gets the rules here, or would get them. It is the same on every machine. */
export function readersByFile(target: Target): RuleFile[] {
  const files = new Map<string, RuleFile>();
  for (const client of CLIENTS) {
    for (const path of rulePaths(() => [projectFile(client, target)])) {
      const file = files.get(realLocation(path)) ?? { path, readers: [] };
      file.readers.push(client);
      files.set(realLocation(path), file);
    }
  }
  return [...files.values()];
}

export function summariseByFile(
  invocation: Invocation,
  results: JobResult[],
  files: RuleFile[],
): { lines: string[]; data: object } {
  const resultsFor = ({ readers }: RuleFile): JobResult[] =>
    results.filter(({ client, status }) => status !== 'skipped' && readers.some(({ id }) => id === client));
  const rows = files.flatMap((file) => {
    const own = resultsFor(file);
    const main =
      own.find(({ status }) => status === 'failed') ?? own.find(({ status }) => status !== 'unchanged') ?? own[0];
    return main ? [{ ...file, result: { ...main, changes: own.flatMap(({ changes }) => changes) } }] : [];
  });
  const covered = files.flatMap(resultsFor);
  const lines = [
    ...rows.flatMap(({ path, readers, result }) => [
      ...describeJob(result, invocation, { title: relative(result.root, path) }),
      `  read by ${readers.map(({ name }) => name).join(', ')}`,
    ]),
    ...results.filter((result) => !covered.includes(result)).flatMap((result) => describeJob(result, invocation)),
  ];
  const data = rows.map(({ path, readers, result }) => ({
    path,
    status: result.status,
    clients: readers.map(({ id }) => id),
  }));
  return { lines, data: { files: data } };
}
