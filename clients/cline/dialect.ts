import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { asFields } from '../../hooks/values.ts';
import { type Payload, stringOf, textOfBlocks } from '../shared/dialect.ts';
import { AGENTS, hasRules, repositoryRuleFiles } from '../shared/install/project-rules.ts';
import { type DecodedResult, type Described, describeCall, pluginDialect } from '../shared/plugin/dialect.ts';
import { clineHome, homeRuleFile, RULE_FILE } from './home.ts';
import { asSent, resultLimit } from './limits.ts';
import { exitOf, type Item, isItem } from './messages.ts';
import { TOOLS } from './tools.ts';

const PROJECT_FILES = [`.cline/rules/${RULE_FILE}`, `.clinerules/${RULE_FILE}`, AGENTS];

const CUT_BEFORE_HOOK = /^\[\.\.\. (?:\w+ )*truncated: \d+ chars total/m;

function itemEnvelope(described: Described, item: Item, limit: number): ResultEnvelope | undefined {
  const { result: text } = item;
  // Reads have a higher limit of their own.
  if (described.kind === 'read') return { result: { ...described, output: text } };
  const { before, exitCode } = exitOf(item);
  if (exitCode === undefined) return undefined;
  const result = {
    ...described,
    exitCode: described.kind === 'shell' ? exitCode : undefined,
    output: text.slice(before.length),
    baseline: text.length > limit ? asSent(text, limit).slice(before.length) : undefined,
    limit: limit - before.length,
    partial: CUT_BEFORE_HOOK.test(text),
  };
  return { result, before, accept: (_, whole) => whole.length <= limit };
}

/** Cline sends an MCP result as JSON and cuts that, so less of the text itself fits. */
function mcpEnvelope(described: Described, output: unknown, limit: number): ResultEnvelope | undefined {
  const { content, isError, ...others } = asFields(output);
  const text = textOfBlocks(content);
  if (text === undefined || Object.keys(others).length > 0) return undefined;
  const jsonChars = (one: string): number => JSON.stringify({ content: [{ type: 'text', text: one }], isError }).length;
  const room = Math.floor((limit * text.length) / jsonChars(text));
  return {
    result: { ...described, output: text, baseline: text.length > room ? asSent(text, room) : undefined, limit: room },
    accept: (_, whole) => jsonChars(whole) <= limit,
  };
}

function envelopeOf({ toolName, callId, input, output }: Payload, limit: number): ResultEnvelope | undefined {
  const described = describeCall(TOOLS, toolName, input, callId);
  if (!described) return undefined;
  if (described.kind === 'mcp') return mcpEnvelope(described, output, limit);
  return isItem(output) ? itemEnvelope(described, output, limit) : undefined;
}

/** The call is one item of a built-in tool's result, or all of another tool's. */
function decodeResult(call: Payload, machine: Machine): DecodedResult {
  const envelope = envelopeOf(call, resultLimit(machine));
  const { error } = asFields(call.output);
  // The plugin stops waiting at its deadline, and a replacement that comes later must not be counted.
  const isLate = (): boolean => Date.now() > Number(call.deadline);
  return {
    name: call.toolName,
    input: call.input,
    output: envelope ? undefined : stringOf(error),
    failed: call.failed === true,
    envelope: envelope && { ...envelope, accept: (...texts) => !isLate() && envelope.accept?.(...texts) !== false },
  };
}

export const dialect = pluginDialect({
  id: 'cline',
  capabilities: {
    // The editor loads no plugin, so it needs a file, and the CLI reads that file too.
    rules: 'user-file',
    // A prompt that a hook stops shows no reply, and stays in the history.
    stopsPrompts: false,
    // A compaction is noticed only after the next request.
    allowsRepeatPointers: false,
    // The plugin reports no rewind.
    announcesRewinds: false,
    carry: 'none',
    listsTools: false,
    badge: 'none',
  },
  tools: TOOLS,
  // Of rule files with the same name Cline loads only one, and prefers the user's.
  ruleFiles: (machine) => [
    ...[homeRuleFile(machine, clineHome(machine))].filter(hasRules),
    ...repositoryRuleFiles(machine, () => PROJECT_FILES),
  ],
  decodeResult,
});
