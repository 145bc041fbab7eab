import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { readBytes } from '../../hooks/platform/files.ts';
import { valueAt } from '../../hooks/values.ts';
import { type Payload, stringOf, textOfBlocks } from '../shared/dialect.ts';
import { describeCall, pluginDialect } from '../shared/plugin/dialect.ts';
import { TOOLS } from './tools.ts';

export const PROJECT_FILES = ['AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md'];

function envelopeOf(call: Payload): ResultEnvelope | undefined {
  const described = describeCall(TOOLS, call.toolName, call.input, call.toolCallId);
  const text = textOfBlocks(call.content);
  if (!described || text === undefined) return undefined;
  const code = valueAt(call.structuredContent, ['exit_code']);
  const exitCode = described.kind === 'shell' && typeof code === 'number' ? code : undefined;
  // A command without an exit code timed out or was stopped, and its last line says so.
  if (described.kind === 'shell' && exitCode === undefined) return undefined;
  const after = exitCode ? `\n\nCommand exited with code ${exitCode}` : '';
  if (!text.endsWith(after)) return undefined;
  const sent = text.slice(0, text.length - after.length);
  // Pi cuts before the event, and then names a file with all of it.
  const savedAt = stringOf(valueAt(call.details, ['fullOutputPath']));
  const output = savedAt === undefined ? sent : readBytes(savedAt)?.toString();
  if (output === undefined) return undefined;
  return { result: { ...described, exitCode, output, baseline: savedAt && sent }, after };
}

export const dialect = pluginDialect({
  id: 'pi',
  tools: TOOLS,
  projectFiles: PROJECT_FILES,
  decodeResult: (call) => ({
    name: call.toolName,
    input: call.input,
    output: textOfBlocks(call.content),
    failed: call.isError === true,
    envelope: envelopeOf(call),
  }),
});
