import { basename, dirname } from 'node:path';
import { estimateTokens } from '../../../hooks/compress/tokens.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { isWithin } from '../../../hooks/platform/repository.ts';
import { asFields, asText } from '../../../hooks/values.ts';
import type { Loaded } from '../context/files.ts';
import { repositoryOf } from '../context/places.ts';
import type { Found } from '../transcripts/reader.ts';
import type { Cut, Edit, Launch, Part, Setup } from './types.ts';

const OPENING_ROWS = 100;
const CONVERSATIONS_TRIED = 5;
const USUAL_SPREAD = 0.1;

export const jsonTokens = (value: unknown): number => estimateTokens(JSON.stringify(value));

export const total = (parts: Pick<Part, 'tokens'>[]): number => parts.reduce((sum, { tokens = 0 }) => sum + tokens, 0);

function firstRows(path: string): Row[] {
  const rows: Row[] = [];
  for (const [row] of readJsonLines(path)) if (rows.push(row) === OPENING_ROWS) break;
  return rows;
}

/**
 * The first rows of a recent conversation that logs what the client sent, which `isLog` tells by one row. A run with
 * unusual flags sends far more or less than the others, so this is the newest that is about as large as their median.
 */
export function openingRows(recent: Found[], isLog: (row: Row) => boolean): Row[] {
  const logs = recent
    .slice(0, CONVERSATIONS_TRIED)
    .map(({ path }) => firstRows(path))
    .filter((rows) => rows.some(isLog))
    .map((rows) => ({ rows, size: Math.max(...rows.filter(isLog).map((row) => JSON.stringify(row).length)) }));
  const sizes = logs.map(({ size }) => size).sort((a, b) => a - b);
  const low = sizes[(sizes.length - 1) >> 1] ?? 0;
  const high = sizes[sizes.length >> 1] ?? 0;
  return logs.find(({ size }) => size >= low * (1 - USUAL_SPREAD) && size <= high * (1 + USUAL_SPREAD))?.rows ?? [];
}

export function promptPart(logged: string, pinned: number, name = 'system prompt'): Part {
  if (!logged) return { kind: 'prompt', name, tokens: pinned, basis: 'pinned' };
  return { kind: 'prompt', name, tokens: estimateTokens(logged), basis: 'transcript' };
}

export function namedPart(kind: Part['kind'], name: string, tokens?: number, basis?: Part['basis']): Part {
  return { kind, name, tokens, basis, usedAs: [`${kind}:${name}`] };
}

export const loggedTool = (tool: Row): Part => namedPart('tool', asText(tool.name), jsonTokens(tool), 'transcript');

export function loggedPart(kind: Part['kind'], name: string, text: string): Part {
  return namedPart(kind, name, estimateTokens(text), 'transcript');
}

/** `sizes` holds o200k counts from a request of the version that the real-client tests run. */
export function pinnedParts(kind: Part['kind'], sizes: Record<string, number>): Part[] {
  return Object.entries(sizes).map(([name, tokens]) => namedPart(kind, name, tokens, 'pinned'));
}

export function setJson(path: string, keys: string[], value: unknown): Edit {
  return { kind: 'property', path, keys, value };
}

export function addToList(path: string, keys: string[], value: unknown): Edit {
  return { kind: 'item', path, keys, value };
}

export function switchOff(givesUp: string, ...edits: Edit[]): Cut {
  return { action: 'switch off', givesUp, edits };
}

export const skillCut = (edit: Edit): Cut => switchOff('The skill cannot be used.', edit);

export function skillName({ path, text }: Loaded): string {
  return /^name: *["']?([^"'\r\n]+?)["']? *\r?$/m.exec(text)?.[1] ?? basename(dirname(path));
}

/**
 * The skills on disk, for a client that lists each as an XML entry with its place. Only the user's own get a cut,
 * since a project's belong to its team.
 */
export function skillParts({ files, machine }: Setup, edit: (name: string, path: string) => Edit): Part[] {
  const project = repositoryOf(machine);
  const isUsers = (path: string): boolean => isWithin(project, machine.home) || !isWithin(project, path);
  return files
    .filter(({ kind, text }) => kind === 'skill' && text)
    .map((file) => {
      const { path, text } = file;
      const name = skillName(file);
      const description = text.replace(/^name:.*|^description:/gm, '').trim();
      const entry = `<skill>\n<name>${name}</name>\n<description>${description}</description>\n<location>${path}</location>\n</skill>`;
      return {
        ...namedPart('skill', name, estimateTokens(entry), 'file'),
        path,
        usedAs: [`skill:${name}`, `skill:${basename(dirname(path))}`],
        cut: isUsers(path) ? skillCut(edit(name, path)) : undefined,
      };
    });
}

function launchOf({ command, args, env, environment }: Row): Launch | undefined {
  const argv = [command, args].flat().filter((word) => typeof word === 'string');
  const variables = Object.entries(asFields(env ?? environment)).map(([name, value]) => [name, String(value)]);
  return command ? { argv, env: Object.fromEntries(variables) } : undefined;
}

/** `tools` is the pattern of the names that the client gives this server's tools. */
export function serverPart(name: string, tools: string, settings?: unknown, edit?: Edit): Part {
  const usedAs = [`tool:${tools}`, `mcp:${name}`, `skill:${name}:*`];
  const cut = edit && switchOff("The server's tools cannot be used.", edit);
  return { kind: 'mcp', name, usedAs, launch: launchOf(asFields(settings)), cut };
}

/** The size of those logged tool definitions whose names start with `lead`, if there are any. */
export function loggedSize(tools: Row[], lead: string): Pick<Part, 'tokens' | 'basis'> {
  const own = tools.filter(({ name }) => plainName(asText(name)).startsWith(plainName(lead)));
  return own.length > 0 ? { tokens: jsonTokens(own), basis: 'transcript' } : {};
}

/** Clients replace punctuation in a name, each in its own way, so names are compared without it. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d*:]/gu, '_');
}

/** Joins the parts that a plugin brought into one for each plugin. A file stays apart, since it is counted as one. */
export function joinPlugins(parts: Part[], ownerOf: (part: Part) => string | undefined): Part[] {
  const pluginOf = (part: Part): string | undefined => (part.path ? undefined : ownerOf(part));
  const plugins = [...new Set(parts.flatMap((part) => pluginOf(part) ?? []))].map((name): Part => {
    const own = parts.filter((part) => pluginOf(part) === name);
    const usedAs = own.flatMap((part) => part.usedAs ?? []);
    return { kind: 'plugin', name, tokens: total(own), basis: own[0]?.basis, usedAs };
  });
  return [...parts.filter((part) => !pluginOf(part)), ...plugins];
}
