import type { Command, Stage } from '../../compress/command/parse.ts';
import { asText } from '../../values.ts';
import { type Entry, hasFailed } from '../model.ts';
import { clip, shownText } from '../text.ts';

const COMMIT = /^\[([^\]\n]{1,120}) ([0-9a-f]{7,40})\] (.*)$/gm;
const NAMED =
  /^(?:On branch |Switched to (?:a new |and reset )?branch '|Already on '|HEAD detached at )([^\s']{1,100})/gm;
const SHORT_STATUS = /^## ([\w./-]{1,100}?)(?:\.\.\.\S+(?: \[.*\])?)?$/gm;
const LISTED = /^\* ([\w./-]{1,100})(?:$| +[0-9a-f]{7,40} )/gm;

const makesCommit = (entry: Entry): boolean =>
  /\bgit\b/.test(asText(entry.command)) && /\b(?:commit|cherry-pick|revert)\b/.test(asText(entry.command));

export interface Commit {
  /** Absent where the call did not show it. */
  hash?: string;
  branch?: string;
  subject: string;
}

const SUBJECT_CHARS = 100;
/** The first line of a message that a here-document gives. */
const HERE_DOCUMENT = /\bgit\b[^\n]*\bcommit\b[^\n]*<<[^\n]*\n\s*(.+)/;
const NOT_COMMITTED = /^(?:nothing (?:added )?to commit|no changes added to commit|fatal: |error: |Aborting commit)/m;

function subjectGiven({ args }: Stage, command: string): string {
  const at = args.findIndex((arg) => /^(?:-[a-zA-Z]*m|--message)$/.test(arg));
  const inline = args.find((arg) => arg.startsWith('--message='))?.slice('--message='.length);
  const message = inline ?? (at < 0 ? '' : (args[at + 1] ?? ''));
  const isLiteral = message !== '' && !message.startsWith('$');
  return (isLiteral ? message.split('\n')[0] : HERE_DOCUMENT.exec(command)?.[1]) ?? '';
}

/** With `-q` git announces nothing, so the subject is the command's, and the hash is that of a log in the same call. */
function quietCommitsIn(entry: Entry, { pipelines }: Command): Commit[] {
  const output = shownText(entry);
  if (NOT_COMMITTED.test(output)) return [];
  // A hook that refuses the commit words that itself, and a pipe or a later step may hide the status.
  const mayHaveFailed = entry.exitCode !== 0 || (/[|;]/.test(asText(entry.command)) && /\bfailed\b/i.test(output));
  const commits = pipelines.flat().filter(({ program, args }) => program === 'git' && args.includes('commit'));
  const isQuiet = ({ args }: Stage): boolean => args.some((arg) => /^(?:-[a-z]*q[a-z]*|--quiet)$/.test(arg));
  return commits.filter(isQuiet).flatMap((stage) => {
    if (stage.args.includes('--dry-run')) return [];
    const subject = subjectGiven(stage, asText(entry.command)).trim();
    const logged = output.split('\n').find((line) => subject !== '' && line.trimEnd().endsWith(subject));
    const hash = /^[0-9a-f]{7,40}\b/.exec(logged ?? '')?.[0];
    return mayHaveFailed && !hash ? [] : { hash, subject: clip(subject, SUBJECT_CHARS) };
  });
}

/** The commits that a call made. */
export function commitsIn(entry: Entry, command: Command): Commit[] {
  if (!makesCommit(entry)) return [];
  const announced = [...shownText(entry).matchAll(COMMIT)].map(([, branch, hash, subject = '']) => ({
    hash,
    branch,
    subject: clip(subject, SUBJECT_CHARS),
  }));
  return [...announced, ...quietCommitsIn(entry, command)];
}

export function describeCommit({ hash = '(no hash shown)', branch, subject }: Commit): string {
  return [hash, branch && `(${branch})`, subject].filter(Boolean).join(' ');
}

/** The branch that a step moves to without a word. It is empty where the command does not show which. */
function quietSwitchIn({ args: [verb, ...args] }: Stage): string | undefined {
  const isQuiet = args.some((arg) => /^(?:-q[bBcC]?|--quiet)$/.test(arg));
  if ((verb !== 'checkout' && verb !== 'switch') || !isQuiet || args.includes('--')) return undefined;
  const [name = '', ...others] = args.filter((arg) => !arg.startsWith('-'));
  const creates = args.some((arg) => /^-q?[bBcC]$/.test(arg));
  const restoresFiles = verb === 'checkout' && !creates && (others.length > 0 || /\.[a-z]*$/i.test(name));
  if (restoresFiles) return undefined;
  return /^[\w./-]{1,100}$/.test(name) && !/^origin\/|^[0-9a-f]{7,40}$/.test(name) ? name : '';
}

/** The branch after a call, if the call shows it. It is empty if the call left the branch for an unknown one. */
export function branchIn(entry: Entry, { pipelines }: Command): string | undefined {
  if (!/\bgit\b/.test(asText(entry.command))) return undefined;
  const steps = pipelines.flat().filter(({ program }) => program === 'git');
  const ran = (verb: string): boolean => steps.some(({ args }) => args.includes(verb));
  const output = shownText(entry);
  const patterns = [NAMED, makesCommit(entry) && COMMIT, ran('status') && SHORT_STATUS, ran('branch') && LISTED];
  const mentions = patterns.flatMap((pattern) => (pattern ? [...output.matchAll(pattern)] : []));
  const [newest] = mentions.sort((a, b) => b.index - a.index);
  const printed = steps.length === 1 && ran('--show-current') ? /^[\w./-]{1,100}$/.exec(output.trim())?.[0] : undefined;
  const shown = newest?.[1]?.replace(' (root-commit)', '') ?? printed;
  const at = hasFailed(entry) ? -1 : steps.findLastIndex((step) => quietSwitchIn(step) !== undefined);
  const switched = steps[at] && quietSwitchIn(steps[at]);
  const isShownLater = steps
    .slice(at + 1)
    .some(({ args }) => /^(?:status|commit|checkout|switch)$/.test(args[0] ?? ''));
  return isShownLater ? (shown ?? switched) : (switched ?? shown);
}

/** How many of the latest commits a call took back, where its command tells. */
export function commitsUndoneBy(entry: Entry, { pipelines }: Command): number {
  const resets = pipelines.flat().filter(({ program, args }) => program === 'git' && args[0] === 'reset');
  const [, sign, count = '1'] = /(?:^| )HEAD([~^])(\d*)$/.exec(resets[0]?.args.join(' ') ?? '') ?? [];
  return sign && !hasFailed(entry) ? Number(count || 1) : 0;
}
