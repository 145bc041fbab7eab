import { resolve } from 'node:path';
import { type Filter, parseFilter } from '../../hooks/compress/filters/schema.ts';
import { verifyFilter } from '../../hooks/compress/filters/verify.ts';
import { plural } from '../../hooks/compress/shape.ts';
import {
  type FilterFile,
  filterIn,
  isTrusted,
  projectFilterFolder,
  readFilterFiles,
  userFilterFolder,
} from '../../hooks/levers/output/filters.ts';
import { withDeadline } from '../../hooks/platform/deadline.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { errorText } from '../../hooks/platform/files.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { readAsset } from '../install/program/program.ts';

const DEADLINE_MS = 2000;

function problemsOf(name: string, filter: Filter): string[] {
  const failures = withDeadline(DEADLINE_MS, () => verifyFilter(filter));
  if (!failures)
    return [`${name}: a pattern is too slow on the examples. Avoid a repeat inside a repeat, such as (a+)+.`];
  return failures.map(({ example, problem }) => `${name}: example "${example}": ${problem}`);
}

export function checkFile(file: FilterFile): string[] {
  try {
    return problemsOf(file.path, filterIn(file));
  } catch (error) {
    return [errorText(error)];
  }
}

function readNamed(path: string): FilterFile {
  const text = readText(path);
  if (text === undefined) throw new Error(`${path} does not exist. Check the path.`);
  return { path, text };
}

function run({ machine, terminal, operands }: Invocation): number {
  const everything = operands.length === 0;
  const builtIn = everything ? (JSON.parse(readAsset('filters.json')) as unknown[]).map(parseFilter) : [];
  const project = everything ? readFilterFiles(projectFilterFolder(machine)) : [];
  const files = everything
    ? [...project, ...readFilterFiles(userFilterFolder(machine))]
    : operands.map((name) => readNamed(resolve(machine.cwd, name)));
  const problems = [
    ...builtIn.flatMap((filter) => problemsOf(`built-in ${filter.id}`, filter)),
    ...files.flatMap(checkFile),
  ];
  const untrusted = project.length > 0 && !isTrusted(machine, project);
  const filters = builtIn.length + files.length;
  terminal.report({ ok: problems.length === 0, filters, problems, untrusted }, () => [
    ...problems,
    `${plural(filters, 'filter')} checked, ${plural(problems.length, 'problem')}.`,
    ...(untrusted ? ['This project\'s filters are not in use. Read them, then run "tersel trust".'] : []),
  ]);
  return problems.length === 0 ? 0 : 1;
}

export const verify: Subcommand = {
  name: 'verify',
  about: 'Run the examples of every filter, or of the files named',
  operands: '[file]...',
  flags: {},
  example: 'tersel verify .tersel/filters/deploy.json',
  run,
};
