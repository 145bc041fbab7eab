import { readFileSync } from 'node:fs';
import type { Sandbox } from '../../scripts/testing/rig/sandbox.ts';
import { readCases } from '../cases.ts';
import { type Action, CAPTURED, CHARS, EXCHANGES, FILE_CHARS } from './mix.ts';

/** The text comes from a development dependency, so that a change to tersel's own source moves no figure. */
const SOURCE = ['render/html', 'node', 'blocks', 'inlines', 'common', 'render/xml']
  .map((name) => readFileSync(`node_modules/commonmark/lib/${name}.js`, 'utf8'))
  .join('');

const PROSE = readFileSync('node_modules/commonmark/README.md', 'utf8')
  .split('\n')
  .filter((line) => /^[A-Za-z][\w ,.'()-]{40,}$/.test(line))
  .join(' ');

export const ACTIONS = EXCHANGES.flatMap(({ requests }) => requests.flat());

export function prose(chars: number): string {
  return PROSE.repeat(Math.ceil(chars / PROSE.length))
    .slice(0, chars)
    .trim();
}

/** Whole lines, from the first one that starts at or after `from`. */
function linesOf(text: string, from: number, chars: number): string {
  const start = from === 0 ? 0 : text.indexOf('\n', from - 1) + 1;
  return text.slice(start, text.indexOf('\n', start + chars) + 1);
}

function cutFiles(): Map<string, string> {
  const files = new Map<string, string>();
  let from = 0;
  for (const [file, chars] of Object.entries(FILE_CHARS)) {
    const text = linesOf(SOURCE, from, chars);
    files.set(file, text);
    from += text.length;
  }
  return files;
}

const FILES = cutFiles();

export const NEW_FILE = linesOf(SOURCE, SOURCE.length - 2 * CHARS.written, CHARS.written);

const PLACE_CHARS = 2000;

export function changeOf({ file, place }: Extract<Action, { kind: 'edit' }>): { before: string; after: string } {
  const before = linesOf(FILES.get(file) ?? '', (place + 0.5) * PLACE_CHARS, CHARS.replaced).trimEnd();
  const added = linesOf(NEW_FILE, place * CHARS.added, CHARS.added).trimEnd();
  return { before, after: `${before}\n${added}` };
}

/** Puts programs on the PATH that answer a captured command with its output and its status. */
function writePrograms(box: Sandbox, takesTime: boolean): void {
  const cases = readCases('benchmarks/corpus').filter(({ id }) => CAPTURED.includes(id));
  const scripts = new Map<string, string>();
  for (const { id, command, output, exitCode } of cases) {
    const [program = '', ...args] = command.split(' ');
    const action = ACTIONS.filter((one) => one.kind === 'shell').find((one) => one.command === command);
    const seconds = takesTime ? (action?.seconds ?? 0) : 0;
    const path = box.write(`${box.root}/${id}.txt`, output);
    const line = `[ "$*" = "${args.join(' ')}" ] && { sleep ${seconds}; cat ${path}; exit ${exitCode}; }\n`;
    scripts.set(program, (scripts.get(program) ?? '#!/bin/sh\n') + line);
  }
  for (const [program, script] of scripts) box.write(`${box.bin}/${program}`, script, 0o755);
  // Codex uses a login shell, which would put the system's own programs first.
  box.write('.profile', `export PATH=${box.env.PATH}\n`);
}

/** Fills the sandbox's repository, in three commits. */
export function writeProject(box: Sandbox, takesTime: boolean): void {
  const env = { GIT_AUTHOR_DATE: '2026-03-04T10:00:00Z', GIT_COMMITTER_DATE: '2026-03-04T10:00:00Z' };
  box.write('.gitconfig', '[user]\nname = Dev\nemail = dev@example.com\n');
  for (const [at, [file, text]] of [...FILES].entries()) {
    box.write(`app/${file}`, text);
    if (at % 4 < 3) continue;
    box.run(['git', 'add', '.']);
    box.run(['git', 'commit', '--message', `Add ${file} and the modules that it needs`], { env });
  }
  writePrograms(box, takesTime);
}
