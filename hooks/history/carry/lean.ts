import { asFields, asText, isObject } from '../../values.ts';
import { touchedBy } from '../digest/touched.ts';
import { type Entry, hasFailed } from '../model.ts';
import { entryText, keepEnds, relativeTo } from '../text.ts';
import { writesMessage } from './stub.ts';

/** Takes out of a call what only repeats something else in the carry, or has done its job. */

const SCRIPT_CHARS = 1200;
const NUMBERED = /^ *\d+[→\t]/;
const PATH_KEY = /path$/i;

/** An edit's result often shows the new text again. What else it says, such as a diagnostic, stays. */
function withoutEcho(entry: Entry): string {
  const input = entryText({ ...entry, output: '' });
  const written = new Set(input.split('\n').map((line) => line.trim()));
  const lines = asText(entry.output).split('\n');
  return lines.filter((line) => !NUMBERED.test(line) && !written.has(line.trim())).join('\n');
}

function shortened(script: string): string {
  return script.length > SCRIPT_CHARS ? keepEnds(script, SCRIPT_CHARS / 2) : script;
}

/** Returns the entry itself if it has neither an echo nor a long script that has run. */
export function withoutSpent(entry: Entry): Entry {
  if (entry.role !== 'tool' || hasFailed(entry)) return entry;
  const { command = '', output = '' } = entry;
  const { script } = asFields(entry.input);
  if (entry.kind === 'edit') {
    const rest = withoutEcho(entry);
    return asText(output).length - rest.length > SCRIPT_CHARS / 10 ? { ...entry, output: rest } : entry;
  }
  if (asText(script).length > SCRIPT_CHARS)
    return { ...entry, input: { ...asFields(entry.input), script: shortened(asText(script)) } };
  const isScript =
    asText(command).length > SCRIPT_CHARS && !writesMessage(entry) && touchedBy(entry).changed.length === 0;
  return isScript ? { ...entry, command: shortened(command) } : entry;
}

/** Only the paths that a call was given. What it wrote and what it showed stay exact. */
export function withRelativePaths(entry: Entry, project: string): Entry {
  if (entry.role !== 'tool' || entry.command || !isObject(entry.input)) return entry;
  const fields = Object.entries(entry.input).map(([key, value]) => [
    key,
    PATH_KEY.test(key) && typeof value === 'string' ? relativeTo(project, value) : value,
  ]);
  return { ...entry, input: Object.fromEntries(fields) };
}
