import { readFileSync } from 'node:fs';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { ifPresent } from '../../hooks/platform/files.ts';
import { valueAt } from '../../hooks/values.ts';
import { commandOf, type Payload, stringOf, textOfBlocks } from '../shared/dialect.ts';
import { handledKindOf } from '../shared/tools.ts';
import { TOOLS } from './tools.ts';

/** OpenCode cuts an MCP result after the hook, to its first lines. `limits` is its `tool_output` setting. */
export function mcpCut(output: string, limits: unknown): { baseline?: string; limit: number } {
  const limit = Number(valueAt(limits, ['max_bytes']) ?? 50 * 1024);
  const maxLines = Number(valueAt(limits, ['max_lines']) ?? 2000);
  const head = output.slice(0, limit).split('\n', maxLines).join('\n');
  return { limit, baseline: head.length < output.length ? head : undefined };
}

/** A result of OpenCode 1 or Kilo CLI. */
export function envelopeOf({ tool, callID, args, result, limits }: Payload): ResultEnvelope | undefined {
  const described = { toolName: stringOf(tool) ?? '', command: commandOf(args), callId: stringOf(callID) };
  // Only an MCP result has content blocks, which tells it from a plugin's tool with a name of the same form.
  const mcp = textOfBlocks(valueAt(result, ['content']));
  if (mcp !== undefined) return { result: { ...described, kind: 'mcp', output: mcp, ...mcpCut(mcp, limits) } };
  const kind = handledKindOf(TOOLS, described.toolName);
  const sent = stringOf(valueAt(result, ['output']));
  if (!kind || kind === 'mcp' || sent === undefined) return undefined;
  const exit = valueAt(result, ['metadata', 'exit']);
  const exitCode = typeof exit === 'number' ? exit : undefined;
  // A command without an exit code timed out or was stopped, and the text says so.
  if (kind === 'shell' && exitCode === undefined) return undefined;
  const savedAt = stringOf(valueAt(result, ['metadata', 'outputPath']));
  const output = savedAt === undefined ? sent : ifPresent(() => readFileSync(savedAt, 'utf8'));
  if (output === undefined) return undefined;
  // OpenCode never shows the model an exit code, and a shortened log gives fewer signs of failure.
  const after = exitCode ? `\nExit code ${exitCode}` : '';
  return { result: { ...described, kind, exitCode, output, baseline: savedAt && sent }, after };
}
