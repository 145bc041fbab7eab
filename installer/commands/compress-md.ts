import { relative, resolve } from 'node:path';
import { projectMemoryFiles } from '../../clients/shared/context/files.ts';
import { compressFile, type FileResult, restoreFile } from '../../hooks/memory-files/compress-md.ts';
import { SCHEMA } from '../../hooks/settings/schema.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { grouped, withTilde } from '../cli/terminal.ts';

const DRY_WORDS: Partial<Record<FileResult['status'], string>> = {
  shrunk: 'would shrink',
  restored: 'would be restored',
};

/** Shrinking keeps every line in its place, so lines are compared by their number. */
function changedLines(before: string, after: string): string[] {
  const [old = [], next = []] = [before, after].map((text) => text.split(/\r\n?|\n/));
  return Array.from({ length: Math.max(old.length, next.length) }, (_, at) =>
    old[at] === next[at] ? [] : [`-${at + 1}: ${old[at] ?? ''}`, `+${at + 1}: ${next[at] ?? ''}`],
  ).flat();
}

function describe(
  { path, status, tokensBefore, tokensAfter, backup, reason, texts }: FileResult,
  { machine, has }: Invocation,
): string[] {
  const dryRun = has('dry-run');
  const name = relative(machine.cwd, path).startsWith('..')
    ? withTilde(path, machine.home)
    : relative(machine.cwd, path);
  if (tokensBefore === undefined) return [`${name}: ${status}: ${reason}`];
  if (tokensAfter === undefined) return [`${name}: ${status} at about ${grouped(tokensBefore)} tokens: ${reason}`];
  const percent = Math.round((100 * (tokensAfter - tokensBefore)) / (tokensBefore || 1));
  const counts = `about ${grouped(tokensBefore)} -> ${grouped(tokensAfter)} tokens (${percent > 0 ? '+' : ''}${percent}%)`;
  return [
    `${name}: ${dryRun ? DRY_WORDS[status] : status}, ${counts}`,
    ...(dryRun && texts ? changedLines(...texts).map((line) => `  ${line}`) : []),
    ...(backup ? [`  backup: ${withTilde(backup, machine.home)}`] : []),
  ];
}

function run(invocation: Invocation): number {
  const { machine, terminal, operands, has, value } = invocation;
  const lang = has('lang') ? SCHEMA.lang.read(value('lang')) : undefined;
  if (has('lang') && !lang) throw new UsageError(`--lang takes ${SCHEMA.lang.expects}.`);
  if (operands.length === 0 && !has('all')) throw new UsageError("name the files, or pass --all for this project's.");
  const named = operands.map((name) => resolve(machine.cwd, name));
  const paths = [...new Set([...named, ...(has('all') ? projectMemoryFiles(machine) : [])])];
  const options = { lang, ultra: has('ultra'), dryRun: has('dry-run'), force: has('force') };
  const results = paths.map((path) => (has('restore') ? restoreFile : compressFile)(machine, path, options));
  const files = results.map(({ texts, ...result }) => ({
    ...result,
    diff: options.dryRun && texts ? changedLines(...texts).join('\n') : undefined,
  }));
  const ok = results.every(({ status }) => status !== 'refused');
  terminal.report({ ok, dryRun: options.dryRun, files }, () =>
    results.length > 0
      ? results.flatMap((result) => describe(result, invocation))
      : ['This project has no memory or rule files.'],
  );
  return ok ? 0 : 1;
}

export const compressMd: Subcommand = {
  name: 'compress-md',
  about: 'Shrink the prose of CLAUDE.md, AGENTS.md and their like',
  operands: '[file...]',
  flags: {
    all: { about: "Every memory and rule file of this project's" },
    ultra: { about: 'Also drop possessives and linking verbs' },
    lang: { about: 'Shrink only this language (default: detect it)', value: '<en|pt>' },
    'dry-run': { about: 'Show the diff, and change nothing' },
    restore: { about: 'Put the original back' },
    force: { about: 'With --restore: also over a file that was edited since' },
  },
  example: 'tersel compress-md --dry-run CLAUDE.md',
  run,
};
