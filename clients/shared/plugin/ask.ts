import { originalNamed } from '../../../hooks/compress/eligible.ts';
import { MIN_CHARS } from '../../../hooks/compress/options.ts';
import type { ToolKind } from '../../../hooks/compress/types.ts';
import type { ToolDefinition } from '../../../hooks/conversation/effects.ts';
import { COMMANDS } from '../../../rules/commands.ts';
import { askResident, runOnce } from './processes.ts';
import { NO_ANSWER, type PluginAnswer, type PluginEvent, type PluginSession } from './protocol.ts';

/** Whoever places a plugin's bundle defines this on its first line. */
declare const HOOK_COMMAND: [string, ...string[]];

export const hookCommand = (): [string, ...string[]] => HOOK_COMMAND;

/** These are rare and may take seconds. Each gets a process of its own, so that it holds up no other event. */
const SLOW_EVENTS: PluginEvent['event'][] = ['command', 'carry', 'undo', 'compacted', 'ended', 'use'];

/** Asks the hook program. It never throws: a program that is missing, broken or slow gives no answer. */
export async function ask(session: PluginSession, event: PluginEvent): Promise<PluginAnswer | undefined> {
  // With this argument the launcher leaves the user's TLS settings in force.
  const command: [string, ...string[]] = event.event === 'use' ? [...hookCommand(), 'tool'] : hookCommand();
  const run = SLOW_EVENTS.includes(event.event) ? runOnce : askResident;
  try {
    return { ...JSON.parse(await run(command, JSON.stringify({ ...session, ...event }))) };
  } catch {
    return undefined;
  }
}

/** The reply for the user, if all of the text is one of tersel's commands. */
export async function replyTo(session: PluginSession, text: string): Promise<string | undefined> {
  return /tersel|toggle/i.test(text) ? (await ask(session, { event: 'command', text }))?.reply : undefined;
}

/** The commands of a plugin that cannot replace its client's history. */
export const commandsWithoutCarry = (): (typeof COMMANDS)[number][] => COMMANDS.filter(({ name }) => name !== 'carry');

interface OwnTool extends ToolDefinition {
  /** A throw is how the clients are told that a tool failed. */
  use(session: PluginSession, input: object): Promise<string>;
}

/** Without the program there are none, so the model is never offered a tool that cannot work. */
export async function ownTools(cwd: string): Promise<OwnTool[]> {
  const tools = (await ask({ id: 'start', cwd }, { event: 'tools' }))?.tools ?? [];
  return tools.map((tool) => ({
    ...tool,
    name: `tersel_${tool.name}`,
    use: async (session, input) => {
      const answer = await ask(session, { event: 'use', name: tool.name, input });
      if (answer?.text !== undefined) return answer.text;
      throw new Error(answer?.failure ?? NO_ANSWER);
    },
  }));
}

/** The shell commands that the program has heard of. It must hear of their later runs, or it would point to a stale one. */
const reported = new Set<unknown>();

/** The program hears only of what may shrink, and of what a nudge is about. */
export function worthAsking(kind: ToolKind, input: unknown, chars: number, failed: boolean): boolean {
  const command = kind === 'shell' ? (input as { command?: unknown } | undefined)?.command : undefined;
  if (command && chars >= MIN_CHARS) reported.add(command);
  if (failed || kind === 'edit' || (chars >= MIN_CHARS && kind !== 'read') || reported.has(command)) return true;
  return originalNamed(JSON.stringify(input ?? '').slice(0, 2000)) !== undefined;
}

export interface Block {
  type: string;
  text?: string;
}

export const textBlock = (text: string): Block => ({ type: 'text', text });

export const charsOf = (content: Block[]): number => content.reduce((sum, { text = '' }) => sum + text.length, 0);

/** A result's new content, if the answer changes it. */
export function changedBlocks(answer: PluginAnswer | undefined, content: Block[]): Block[] | undefined {
  if (answer?.text !== undefined) return [textBlock(answer.text)];
  return answer?.context ? [...content, textBlock(answer.context)] : undefined;
}

export function changedText(answer: PluginAnswer | undefined, text: string): string {
  if (answer?.text !== undefined) return answer.text;
  return answer?.context ? `${text}\n${answer.context}` : text;
}
