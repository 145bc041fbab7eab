import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type ShrinkOptions, shrinkMarkdown } from '../../rules/markdown/shrink.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { hashText } from '../compress/hash.ts';
import { estimateTokens } from '../compress/tokens.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { decodeText } from '../platform/encoding.ts';
import { attempt } from '../platform/error-log.ts';
import {
  assertWritable,
  errorText,
  followLinks,
  pathsIn,
  readBytes,
  statOf,
  writeAtomic,
  writePrivate,
} from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import { assertStaysInRepository } from '../platform/repository.ts';

/**
 * Originals of shrunk Markdown files, in a folder for each file, under names that no client loads. A backup is named
 * after what replaced it, which is how a restore knows that the file has not been edited since.
 */

const hashOf = (bytes: Buffer): string => hashText(bytes.toString('latin1'));

function folderOf(machine: Machine, path: string): string {
  return ownPath(machine, 'data', 'markdown', 'v1', hashText(followLinks(path)));
}

/** Without `replacement` it is an edited file that a forced restore overwrites, and is never restored by itself. */
function saveBackup(machine: Machine, path: string, bytes: Buffer, replacement?: Buffer): string {
  const name = replacement ? `${hashOf(replacement)}-${hashOf(bytes)}.bak` : `${hashOf(bytes)}.edited`;
  const backup = join(folderOf(machine, path), name);
  writePrivate(backup, bytes);
  return backup;
}

/** Newest first. */
function listBackups(machine: Machine, path: string): string[] {
  return pathsIn(folderOf(machine, path), '.bak').sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
}

/** Undoes every shrinking in a row that led to `bytes`. */
function originalOf(bytes: Buffer, backups: string[]): Buffer {
  const name = hashOf(bytes);
  const backup = backups.find((one) => basename(one).startsWith(name));
  const earlier = backup && readBytes(backup);
  const others = backups.filter((one) => one !== backup);
  return earlier ? originalOf(earlier, others) : bytes;
}

/** Notes that the run at start-up has nothing to do for this content. */
function settle(machine: Machine, path: string, bytes: Buffer): void {
  writePrivate(join(folderOf(machine, path), 'settled'), hashOf(bytes));
}

function isSettled(machine: Machine, path: string, bytes: Buffer): boolean {
  return readBytes(join(folderOf(machine, path), 'settled'))?.toString() === hashOf(bytes);
}

export interface FileResult {
  path: string;
  status: 'shrunk' | 'restored' | 'unchanged' | 'refused';
  tokensBefore?: number;
  tokensAfter?: number;
  backup?: string;
  reason?: string;
  texts?: [before: string, after: string];
}

type Options = ShrinkOptions & { dryRun?: boolean; force?: boolean };

const MAX_BYTES = 2 ** 20;
const MARKDOWN = /\.(?:md|mdc|markdown|txt)$|^\.\w*rules$/i;

function readMarkdown(path: string): Buffer {
  const stat = statOf(path);
  if (!stat?.isFile()) throw new Error(stat ? 'it is not a file. Name the files in it' : 'there is no such file');
  if (!MARKDOWN.test(basename(followLinks(path)))) throw new Error('it is not Markdown. Name a .md, .mdc or .txt file');
  if (stat.size > MAX_BYTES) throw new Error('it is over 1 MB. Split it first');
  return readBytes(path) as Buffer;
}

/** Runs `change`, and writes what it gives. Any trouble is a refusal that leaves the file as it was. */
function changeFile(
  machine: Machine,
  path: string,
  dryRun: boolean | undefined,
  status: 'shrunk' | 'restored',
  change: (bytes: Buffer) => Buffer | string,
): FileResult {
  try {
    const bytes = readMarkdown(path);
    const next = change(bytes);
    const before = decodeText(bytes).text;
    const tokensBefore = estimateTokens(before);
    if (typeof next === 'string') return { path, status: 'unchanged', tokensBefore, reason: next };
    const after = decodeText(next).text;
    const result: FileResult = {
      path,
      status,
      tokensBefore,
      tokensAfter: estimateTokens(after),
      texts: [before, after],
    };
    assertStaysInRepository(machine, path);
    assertWritable(path);
    if (dryRun) return result;
    const backup = saveBackup(machine, path, bytes, status === 'shrunk' ? next : undefined);
    if (!readBytes(path)?.equals(bytes)) throw new Error('it was edited meanwhile. Run again');
    settle(machine, path, next);
    writeAtomic(path, next);
    return { ...result, backup };
  } catch (error) {
    return { path, status: 'refused', reason: errorText(error) };
  }
}

export function compressFile(machine: Machine, path: string, options: Options = {}): FileResult {
  return changeFile(machine, path, options.dryRun, 'shrunk', (bytes) => {
    const { text, encode } = decodeText(bytes);
    if (text.includes('\0')) throw new Error('it is not text. Save it as UTF-8');
    if (text.split(/\r?\n/).includes(RULES_TITLE) && !text.includes('tersel:start')) return 'tersel writes this file';
    const shrunk = shrinkMarkdown(text, options);
    return estimateTokens(shrunk) < estimateTokens(text) ? encode(shrunk) : 'the result would not be smaller';
  });
}

export function restoreFile(machine: Machine, path: string, { dryRun, force }: Options = {}): FileResult {
  return changeFile(machine, path, dryRun, 'restored', (bytes) => {
    const backups = listBackups(machine, path);
    const [newest] = backups;
    if (!newest) return 'it has no backup';
    const original = originalOf(bytes, backups);
    if (original !== bytes) return original;
    if (backups.some((backup) => readBytes(backup)?.equals(bytes))) return 'it is the original';
    if (force) return originalOf(readBytes(newest) as Buffer, backups);
    throw new Error(
      `it was edited after it was shrunk. The original is ${newest}; --force puts it back and keeps a copy of this one`,
    );
  });
}

/**
 * The opt-in run at the start of a conversation. A file is looked at once for each content, and one that was restored
 * stays restored. Returns a line for the user, if anything shrank.
 */
export function compressAtStart(conversation: Conversation, files: string[]): string | undefined {
  const { machine } = conversation;
  const shrunk: string[] = [];
  for (const path of files) {
    attempt(conversation, () => {
      const bytes = readMarkdown(path);
      if (isSettled(machine, path, bytes)) return;
      const { status, reason, tokensBefore, tokensAfter } = compressFile(machine, path);
      if (status === 'refused') throw new Error(`${path} was not shrunk: ${reason}`);
      if (status === 'unchanged') settle(machine, path, bytes);
      else shrunk.push(`${basename(path)} (about ${tokensBefore} -> ${tokensAfter} tokens)`);
    });
  }
  return shrunk.length > 0
    ? `tersel shrank ${shrunk.join(', ')}. To undo: tersel compress-md --restore --all`
    : undefined;
}
