import { join } from 'node:path';
import type { ToolResult } from '../../hooks/compress/types.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { listFolder } from '../../hooks/platform/files.ts';
import { parseObject } from '../../hooks/platform/jsonc/parse.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { valueAt } from '../../hooks/values.ts';
import { geminiHome } from './home.ts';

const DEFAULT_THRESHOLD = 40_000;
const OTHER_CAP = 64 * 1024;
/** Past these, `read_file` cuts a file and adds a banner. */
const MAX_LINES = 2000;
const MAX_LINE_CHARS = 2000;

function folders(machine: Machine): string[] {
  return [join(machine.cwd, '.gemini'), geminiHome(machine)];
}

/** The values of one of the client's tool settings, the project's first. */
function toolSetting(machine: Machine, key: string): unknown[] {
  return folders(machine)
    .map((folder) => join(folder, 'settings.json'))
    .map((path) => valueAt(parseObject(path, readText(path) ?? ''), ['tools', key]))
    .filter((value) => value !== undefined);
}

/** What the client would send of an output that it cuts after the hook has seen it. */
export function clientCut(machine: Machine, { kind, output }: ToolResult): string | undefined {
  if (kind !== 'shell' && kind !== 'mcp') return output.length > OTHER_CAP ? output.slice(0, OTHER_CAP) : undefined;
  const threshold = Number(toolSetting(machine, 'truncateToolOutputThreshold')[0] ?? DEFAULT_THRESHOLD);
  const size = threshold > 0 ? Math.min(threshold, OTHER_CAP) : OTHER_CAP;
  const head = Math.floor(size / 5);
  return output.length > size ? `${output.slice(0, head)}\n...\n${output.slice(head - size)}` : undefined;
}

/** If the tail call were refused the output would be lost, so any sign of a restriction on `read_file` counts. */
export function mayReadFiles(machine: Machine): boolean {
  const names = (list: unknown): boolean => /read_file|ReadFileTool/.test(JSON.stringify(list));
  const policies = folders(machine).flatMap((folder) =>
    listFolder(join(folder, 'policies'))
      .filter((name) => name.endsWith('.toml'))
      .flatMap((name) => (readText(join(folder, 'policies', name)) ?? '').split('[[rule]]')),
  );
  const restricts = (rule: string): boolean =>
    /toolName\s*=[^=]*["'](?:read_file|\*)["']/.test(rule) &&
    /decision\s*=\s*["'](?:deny|ask_user)/.test(rule) &&
    !/mcpName|argsPattern/.test(rule);
  return (
    toolSetting(machine, 'core').every(names) &&
    !toolSetting(machine, 'exclude').some(names) &&
    !policies.some(restricts)
  );
}

/** Whether `read_file` hands a file with this text on unchanged. It takes control characters for a binary file. */
export function readsWhole(text: string): boolean {
  const lines = text.split('\n');
  return (
    lines.length <= MAX_LINES &&
    lines.every(({ length }) => length <= MAX_LINE_CHARS) &&
    !/[\0-\x08\x0e-\x1a]/.test(text)
  );
}
