import type { ToolKind } from '../../hooks/compress/types.ts';
import { isObject, valueAt } from '../../hooks/values.ts';
import { stringOf, textOfBlocks } from '../shared/dialect.ts';
import { builtInTool, handledKindOf, type Tool, type ToolTable } from '../shared/tools.ts';

/** The text of a tool's response, and the way to put another text back in the same shape. */
interface ParsedResponse {
  text: string;
  /** Where the client has saved the whole of a text that was too long. */
  savedAt?: string;
  withText: (text: string) => unknown;
}

type Response = Record<string, unknown>;

interface ClaudeTool extends Tool {
  /** `undefined` for a shape that is not known. */
  parse?: (response: Response) => ParsedResponse | undefined;
}

function field(response: Response, name: string): ParsedResponse | undefined {
  const text = stringOf(response[name]);
  return text === undefined ? undefined : { text, withText: (next) => ({ ...response, [name]: next }) };
}

function fileList(response: Response): ParsedResponse | undefined {
  const { filenames } = response;
  if (!Array.isArray(filenames)) return undefined;
  return { text: filenames.join('\n'), withText: (next) => ({ ...response, filenames: next.split('\n') }) };
}

function shell(response: Response): ParsedResponse | undefined {
  // A command that was moved to the background has printed only a part so far.
  if (response.backgroundTaskId || response.isImage || response.interrupted) return undefined;
  // Left in, the path would make the client wrap the replacement as a preview.
  const { persistedOutputPath, persistedOutputSize: _size, ...rest } = response;
  const parsed = field(rest, 'stdout');
  return parsed && { ...parsed, savedAt: stringOf(persistedOutputPath) };
}

function webSearch(response: Response): ParsedResponse | undefined {
  if (!Array.isArray(response.results)) return undefined;
  const parts = response.results.map((part) => (isObject(part) ? `Links: ${JSON.stringify(part.content)}` : part));
  return { text: parts.join('\n\n'), withText: (next) => ({ ...response, results: [next] }) };
}

function blocks(content: unknown, wrap: (content: object[]) => unknown): ParsedResponse | undefined {
  const text = textOfBlocks(content);
  return text === undefined ? undefined : { text, withText: (next) => wrap([{ type: 'text', text: next }]) };
}

function agent(response: Response): ParsedResponse | undefined {
  if (response.status !== 'completed') return undefined;
  return blocks(response.content, (content) => ({ ...response, content }));
}

/** A read is never replaced. Its text is needed to count the cost of reading an original back. */
function file(response: Response): ParsedResponse | undefined {
  const text = stringOf(valueAt(response, ['file', 'content']));
  return text === undefined ? undefined : { text, withText: () => undefined };
}

function mcp(response: unknown): ParsedResponse | undefined {
  if (typeof response === 'string') return { text: response, withText: (text) => text };
  return blocks(response, (content) => content);
}

export const TOOLS: ToolTable<ClaudeTool> = {
  builtIn: {
    Bash: { kind: 'shell', parse: shell },
    PowerShell: { kind: 'shell', parse: shell },
    Read: { kind: 'read', parse: file, budget: { limit: 'limit', path: 'file_path' } },
    Grep: {
      kind: 'search',
      parse: (response) => field(response, 'content') ?? fileList(response),
      budget: { limit: 'head_limit' },
    },
    Glob: { kind: 'search', parse: fileList },
    WebFetch: { kind: 'web', parse: (response) => field(response, 'result') },
    WebSearch: { kind: 'web', parse: webSearch },
    Agent: { kind: 'agent', parse: agent, budget: { prompt: 'prompt' } },
    Task: { kind: 'agent', parse: agent },
    Edit: { kind: 'edit' },
    MultiEdit: { kind: 'edit' },
    Write: { kind: 'edit' },
    NotebookEdit: { kind: 'edit' },
  },
  mcp: 'mcp__*',
};

/** Edits are never changed, but the nudges must hear of them. Of reads, only those of a saved original matter. */
export const isHeardOf = ({ kind }: Tool): boolean => kind !== 'read';

/** `undefined` for a tool or a shape that is not known. */
export function parseResponse(name: string, response: unknown): (ParsedResponse & { kind: ToolKind }) | undefined {
  const kind = handledKindOf(TOOLS, name);
  if (!kind) return undefined;
  const parse = builtInTool(TOOLS, name)?.parse;
  const parsed = kind === 'mcp' ? mcp(response) : isObject(response) && parse?.(response);
  return parsed ? { ...parsed, kind } : undefined;
}
