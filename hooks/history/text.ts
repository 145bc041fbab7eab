import { asFields, asText } from '../values.ts';
import { wasDeclined } from './declined.ts';
import type { Entry } from './model.ts';
import { hasFailed, type Numbered } from './model.ts';

const MAX_DEPTH = 20;

function leaves(value: unknown, depth: number): string[] {
  if (value === null || value === undefined || depth > MAX_DEPTH) return [];
  if (typeof value !== 'object') return [String(value)];
  return Object.values(value).flatMap((inner) => leaves(inner, depth + 1));
}

/** All that was said or shown in a record. Inputs are unescaped, so that the code in an edit is found as written. */
export function entryText(entry: Entry): string {
  const command = asText(entry.command);
  const input = leaves(entry.input, 0).filter((leaf) => leaf !== command);
  return [asText(entry.question), asText(entry.text), command, ...input, ...leaves(entry.output, 0)]
    .filter(Boolean)
    .join('\n');
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '' };

/** A command's output, out of the JSON in which some clients wrap it together with its status. */
export function shownText(entry: Entry): string {
  const output = asText(entry.output);
  if (!/"(?:chunk_id|exit_code)":/.test(output)) return output;
  const opened = output.replace(/"output": ?"|(?<!\\)"(?=\s{0,4}\}|, ?"exit_code")/g, '\n');
  return opened.replace(/\\([ntr"\\])/g, (_, char) => ESCAPES[char] ?? char).replace(/\n\s{0,4}\}\s{0,4}$/, '');
}

/** One line of at most `max` characters. */
export function clip(text: string, max: number): string {
  const window = max * 4 + 200;
  const line = text
    .slice(0, window)
    .replace(/\x1b\[[\d;]*[a-zA-Z]/g, '')
    .replace(/[\s\x00-\x1f\x7f]+/g, ' ')
    .trim();
  if (line.length <= max && text.length <= window) return line;
  return `${line.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** What a call was about: its command, path, pattern or address. */
export function subjectOf(entry: Entry): string {
  const input = asFields(entry.input);
  const named = [
    entry.command,
    input.pattern,
    input.file_path,
    input.filePath,
    input.path,
    input.url,
    input.description,
  ];
  return named.map(asText).find(Boolean) ?? leaves(entry.input, 0).join(' ');
}

export function labelOf(entry: Entry): string {
  if (entry.role === 'note' && entry.source) return `note (${clip(asText(entry.source), 200)})`;
  if (entry.role !== 'tool') return clip(asText(entry.role), 20);
  const tool = clip(asText(entry.tool) || 'tool', 60);
  if (wasDeclined(entry)) return `${tool} declined`;
  const status = typeof entry.exitCode === 'number' && entry.exitCode !== 0 ? ` exit ${entry.exitCode}` : ' failed';
  return hasFailed(entry) ? tool + status : tool;
}

export function outline([index, entry]: Numbered, max = 120): string {
  return `#${index} ${labelOf(entry)}: ${clip(entry.role === 'tool' ? subjectOf(entry) : asText(entry.text), max)}`;
}

export function inFull([index, entry]: Numbered): string {
  return `#${index} ${labelOf(entry)}\n${entryText(entry)}`;
}

export function dayOf(time: number): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? 'undated' : date.toISOString().slice(0, 10);
}

/** The start and the end of a text, which is where a report or a reply has its point. */
export function keepEnds(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const ends = `${text.slice(0, 0.6 * chars)} […] ${text.slice(-0.4 * chars)}`;
  return ends.replace(/[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/g, '');
}

export function relativeTo(project: string, path: string): string {
  const root = project.replace(/[\\/]$/, '');
  const isInside = root !== '' && path.startsWith(root) && /^[\\/]/.test(path.slice(root.length));
  return isInside ? path.slice(root.length + 1) : path.replace(/^\.[\\/]/, '');
}
