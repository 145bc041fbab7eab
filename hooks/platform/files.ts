import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `read`; a path that is not there gives `undefined`, and any other trouble is thrown. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Unlike `existsSync`, this does not take a file that may not be looked at for one that is not there. */
export function statOf(path: string): Stats | undefined {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false }));
}

const isAbsent = (path: string): boolean => statOf(path) === undefined;

export function readBytes(path: string): Buffer | undefined {
  try {
    // Most files that a hook looks for are absent, and a thrown error is slow to build.
    return isAbsent(path) ? undefined : ifPresent(() => readFileSync(path));
  } catch (error) {
    if (errorCode(error) !== 'EISDIR') throw error;
    throw new Error(`${path} is a folder, where a file is expected. Move it away and run again.`);
  }
}

export function listFolder(path: string): string[] {
  return (isAbsent(path) ? undefined : ifPresent(() => readdirSync(path))) ?? [];
}

export function pathsIn(folder: string, ending = ''): string[] {
  return listFolder(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
}

function readPart(path: string, bytes: number, offsetIn: (spare: number) => number): Buffer | undefined {
  const file = isAbsent(path) ? undefined : ifPresent(() => openSync(path, 'r'));
  if (file === undefined) return undefined;
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offsetIn(size - buffer.length)));
  } finally {
    closeSync(file);
  }
}

/** The first and the last `bytes` of a file. */
export const readStart = (path: string, bytes: number): Buffer | undefined => readPart(path, bytes, () => 0);
export const readTail = (path: string, bytes: number): Buffer | undefined => readPart(path, bytes, (spare) => spare);

/** The records in the last `bytes` of a JSON Lines file. Torn and damaged lines are passed over. */
export function readLastRecords<T>(path: string, bytes: number): T[] {
  const lines = readTail(path, bytes)?.toString().split('\n') ?? [];
  return lines.flatMap((line) => parseRecord<T>(line) ?? []);
}

/** `undefined` for a text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseRecord<T>(line: string | undefined): T | undefined {
  return line?.startsWith('{') ? (parseJson(line) as T | undefined) : undefined;
}

/** The fields of a JSON file that tersel wrote. A missing or damaged one has none. */
export function readStored(path: string): Record<string, unknown> {
  return parseRecord(readBytes(path)?.toString()) ?? {};
}

export function makePrivateFolder(path: string): void {
  if (!existsSync(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** One write in append mode, which parallel hooks cannot interleave. Node is quicker when told the encoding. */
export function appendRecord(path: string, record: object): void {
  makePrivateFolder(dirname(path));
  writeFileSync(path, `${JSON.stringify(record)}\n`, { encoding: 'utf8', mode: 0o600, flag: 'a' });
}

function isLink(path: string): boolean {
  return ifPresent(() => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink() ?? false;
}

/** Where a write must land for a symlink to stay one, even a symlink whose target is yet to be made. */
export function followLinks(path: string): string {
  const real = ifPresent(() => realpathSync(path));
  if (real || !isLink(path)) return real ?? path;
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

export function assertWritable(path: string): void {
  const mode = statOf(path)?.mode;
  if (mode !== undefined && (mode & 0o200) === 0) {
    throw new Error(`${path} is read-only, so it was left alone. Make it writable (chmod u+w) and run again.`);
  }
}

/**
 * Replaces a file in one step. An existing file keeps its mode and owner; `mode` is for a new one. `lastLook` runs
 * just before that step, and can throw to call it off.
 */
export function writeAtomic(path: string, content: string | Buffer, mode = 0o600, lastLook?: () => void): void {
  const target = isLink(path) ? followLinks(path) : path;
  const old = statOf(target);
  const draft = `${target}.${process.pid}.tersel-tmp`;
  try {
    writeFileSync(draft, content, { encoding: 'utf8', mode: old ? 0o600 : mode });
    if (old) chmodSync(draft, old.mode & 0o7777);
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    lastLook?.();
    renameSync(draft, target);
  } catch (error) {
    // The error names the draft, or on a full disk no file at all.
    if (errorCode(error)) (error as NodeJS.ErrnoException).path = target;
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writePrivate(path: string, content: string | Buffer): void {
  makePrivateFolder(dirname(path));
  writeAtomic(path, content);
}
