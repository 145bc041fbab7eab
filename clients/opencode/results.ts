import { join } from 'node:path';
import type { ToolResult } from '../../hooks/compress/types.ts';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { readBytes } from '../../hooks/platform/files.ts';
import { parseObject } from '../../hooks/platform/jsonc/parse.ts';
import { type Machine, projectRoot, xdgFolder } from '../../hooks/platform/machine.ts';
import { valueAt } from '../../hooks/values.ts';
import { commandOf, type Payload, stringOf, textOfBlocks } from '../shared/dialect.ts';
import { type Described, describeCall } from '../shared/plugin/dialect.ts';
import { handledKindOf } from '../shared/tools.ts';
import { TOOLS } from './tools.ts';

/** OpenCode cuts an MCP result after the hook, to its first lines. `limits` is its `tool_output` setting. */
function mcpCut(output: string, limits: unknown): { baseline?: string; limit: number } {
  const limit = Number(valueAt(limits, ['max_bytes']) ?? 50 * 1024);
  const maxLines = Number(valueAt(limits, ['max_lines']) ?? 2000);
  const head = output.slice(0, limit).split('\n', maxLines).join('\n');
  return { limit, baseline: head.length < output.length ? head : undefined };
}

/** A result of OpenCode 1 or Kilo CLI. */
export function envelopeInVersion1({ tool, callID, args, result, limits }: Payload): ResultEnvelope | undefined {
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
  const output = savedAt === undefined ? sent : readBytes(savedAt)?.toString();
  if (output === undefined) return undefined;
  // OpenCode never shows the model an exit code, and a shortened log gives fewer signs of failure.
  const after = exitCode ? `\nExit code ${exitCode}` : '';
  return { result: { ...described, kind, exitCode, output, baseline: savedAt && sent }, after };
}

const CUT_NOTICE = /\n\n\[showing lines \d+-\d+ of (\d+); full output saved to ([^\n]+)\]$/;

/** Version 2 keeps the end of a long output, and names the file that has all of it only in the last line. */
function uncut(sent: string): Pick<ToolResult, 'output' | 'baseline' | 'partial'> {
  const notice = CUT_NOTICE.exec(sent);
  const [, lines, path] = notice ?? [];
  const saved = path && readBytes(path)?.toString();
  const isWhole = saved && saved.replace(/\n$/, '').split('\n').length >= Number(lines);
  return isWhole
    ? { output: saved, baseline: sent }
    : { output: sent.slice(0, notice?.index), baseline: sent, partial: true };
}

/** The first block is the output. The others are OpenCode's own lines, such as the exit code. */
function shellEnvelope(described: Described, blocks: unknown[], metadata: unknown): ResultEnvelope | undefined {
  const exitCode = valueAt(metadata, ['exit']);
  // A command without an exit code timed out, was stopped or is still running.
  if (typeof exitCode !== 'number') return undefined;
  const sent = textOfBlocks(blocks.slice(0, 1)) ?? '';
  const trailer = textOfBlocks(blocks.slice(1));
  // A command can print the notice itself, so it counts only when OpenCode says that it cut.
  const text = valueAt(metadata, ['truncated']) === true ? uncut(sent) : { output: sent };
  return { result: { ...described, ...text, exitCode }, after: trailer ? `\n${trailer}` : '' };
}

/** The `tool_output` setting, which a plugin is not shown. */
function limitsOf(machine: Machine): unknown {
  const project = projectRoot(machine);
  const folders = [join(project, '.opencode'), project, join(xdgFolder(machine, 'config'), 'opencode')];
  const paths = folders.flatMap((folder) => ['opencode.jsonc', 'opencode.json'].map((name) => join(folder, name)));
  for (const path of paths) {
    const text = readText(path);
    if (text?.includes('"tool_output"')) return parseObject(path, text).tool_output;
  }
  return undefined;
}

/** A script that calls one tool goes by that tool's name, so that the user's settings for it apply. */
function onlyToolOf(metadata: unknown): string | undefined {
  const calls = valueAt(metadata, ['toolCalls']);
  const [name, ...others] = new Set(Array.isArray(calls) ? calls.map((call) => valueAt(call, ['tool'])) : []);
  return others.length === 0 ? stringOf(name)?.replaceAll('.', '_') : undefined;
}

export function envelopeInVersion2(call: Payload, machine: Machine): ResultEnvelope | undefined {
  const { tool, callID, args, content, metadata, isMcp, isError } = call;
  const described = describeCall(TOOLS, tool, args, callID);
  const output = textOfBlocks(content);
  if (!described || output === undefined || (isError && !isMcp)) return undefined;
  if (described.kind === 'shell') return shellEnvelope(described, content as unknown[], metadata);
  if (described.kind !== 'mcp') return { result: { ...described, output } };
  if (!isMcp && tool !== 'execute') return undefined;
  const exitCode = isError || valueAt(metadata, ['error']) ? 1 : undefined;
  // OpenCode does not cut the message of an error.
  const cut = isError ? {} : mcpCut(output, limitsOf(machine));
  return {
    result: { ...described, toolName: onlyToolOf(metadata) ?? described.toolName, exitCode, output, ...cut },
  };
}
