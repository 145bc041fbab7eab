import { join } from 'node:path';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { type Payload, textOfBlocks } from '../shared/dialect.ts';
import { AGENTS, hasRules } from '../shared/install/project-rules.ts';
import { type Described, describeCall, pluginDialect } from '../shared/plugin/dialect.ts';
import { asSent, HOOK_CHARS, resultLimit } from './limits.ts';
import { TOOLS } from './tools.ts';

/**
 * Through `tool_call` an MCP result comes as indented JSON, inside a warning about untrusted content. Only the text in
 * that JSON is replaced, so the warning and its closing line stay. The text is read from there, and not from the
 * result's details, because OpenClaw has cleaned it of forged markers.
 */

const UNTRUSTED = '<<<EXTERNAL_UNTRUSTED_CONTENT';

const UP_TO_TEXT =
  /^ {4}"source": "mcp"\n {2}\},\n {2}"result": \{\n {4}"content": \[\n {6}\{\n {8}"type": "text",\n {8}"text": "/m;
const STRING_BODY = /^(?:[^"\\\n]|\\u[\da-f]{4}|\\["\\/bfnrt])*/;
/** OpenClaw keeps 20,000 characters of the JSON, and may stop inside an escape. */
const CUT_OFF = /^(?:\\(?:u[\da-f]{0,3})?)?\n\[truncated\]\n/;

type Frame = Omit<ResultEnvelope, 'result'> & { output: string; partial: boolean };

function mcpTextIn(sent: string): Frame | undefined {
  const opening = UP_TO_TEXT.exec(sent);
  if (!opening) return undefined;
  const before = sent.slice(0, opening.index + opening[0].length);
  const body = STRING_BODY.exec(sent.slice(before.length))?.[0] ?? '';
  const after = sent.slice(before.length + body.length);
  const partial = CUT_OFF.test(after);
  if (!partial && !after.startsWith('"\n')) return undefined;
  const quote = (output: string): string => JSON.stringify(output).slice(1, -1);
  return { before, output: JSON.parse(`"${body}"`), after, quote, partial };
}

const EARLIER_DISCARDED = /^\[earlier output was discarded[^\n]*\]\n\n/;

function shellEnvelope(described: Described, text: string, code: unknown): ResultEnvelope | undefined {
  const before = EARLIER_DISCARDED.exec(text)?.[0] ?? '';
  // The cut may split a pair of surrogates, and then stops one character early.
  const isCut = text.length >= HOOK_CHARS - 1;
  const exitCode = typeof code === 'number' ? code : undefined;
  // Without an exit code the command is still running, or it was stopped, and the text says so.
  if (exitCode === undefined && !isCut) return undefined;
  const after = exitCode ? `\n\n(Command exited with code ${exitCode})` : '';
  if (!text.endsWith(after)) return undefined;
  const output = text.slice(before.length, text.length - after.length);
  return { result: { ...described, exitCode, output, partial: isCut || before !== '' }, before, after };
}

function takeApart({ toolName, toolCallId, args, content, exitCode }: Payload): ResultEnvelope | undefined {
  const described = describeCall(TOOLS, toolName, args, toolCallId);
  const text = textOfBlocks(content);
  if (!described || text === undefined) return undefined;
  if (described.kind === 'shell') return shellEnvelope(described, text, exitCode);
  if (toolName === 'tool_call') {
    const { output, partial, ...frame } = mcpTextIn(text) ?? {};
    return output === undefined ? undefined : { ...frame, result: { ...described, output, partial } };
  }
  // A warning in a form that is not known here could not be put back.
  if (described.kind === 'mcp' && text.includes(UNTRUSTED)) return undefined;
  return { result: { ...described, output: text, partial: text.length >= HOOK_CHARS - 1 } };
}

/** After the hook OpenClaw cuts the result again, to a size that depends on the model. */
function withLimit(envelope: ResultEnvelope, window: number | undefined): ResultEnvelope {
  const { result, before = '', after = '' } = envelope;
  const wholeLimit = resultLimit(window);
  const limit = wholeLimit - before.length - after.length;
  const baseline = result.output.length > limit ? asSent(result.output, limit) : undefined;
  return { ...envelope, result: { ...result, limit, baseline }, accept: (_, whole) => whole.length <= wholeLimit };
}

export const dialect = pluginDialect({
  id: 'openclaw',
  capabilities: {
    replacingIsOptIn: true,
    // What a hook adds to a prompt is taken out again at the next one, which would void the cache at every turn.
    promptContext: 'none',
    // The plugin does not follow what leaves the context.
    allowsRepeatPointers: false,
    shrinksMemoryFiles: false,
    carry: 'none',
    listsTools: false,
    badge: 'none',
  },
  tools: TOOLS,
  // It reads the file of its workspace, also where that is only a folder of a repository.
  ruleFiles: ({ cwd }) => [join(cwd, AGENTS)].filter(hasRules),
  decodeResult: (call) => {
    const parts = takeApart(call);
    const envelope = parts && withLimit(parts, Number(call.contextWindow) || undefined);
    const output = textOfBlocks(call.content);
    return { name: call.toolName, input: call.args, output, failed: call.failed === true, envelope };
  },
});
