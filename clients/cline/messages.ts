import { asFields, asText } from '../../hooks/values.ts';

/** A built-in tool takes several commands, paths or patterns in one call, and answers with an item for each. */
export interface Item {
  query: string;
  result: string;
  success: boolean;
  error?: string;
}

export function isItem(value: unknown): value is Item {
  const { result, success } = asFields(value);
  return typeof result === 'string' && typeof success === 'boolean';
}

/** What was asked for in one item. The item has only the start of a long command, and the call's input has it all. */
export function queryOf({ query }: Item, input: unknown): string {
  const start = /^([\s\S]*) \.\.\. \[command truncated: \d+ more chars/.exec(query)?.[1];
  if (start === undefined) return asText(query);
  const commands = [asFields(input).commands].flat().map(asText);
  return commands.filter((command) => command.startsWith(start)).join('\n') || query;
}

/** The line that opens a failed command's result, and the code in it. A command that was stopped has no code. */
export function exitOf({ result, success }: Item): { before: string; exitCode?: number } {
  if (success) return { before: '', exitCode: 0 };
  const [before = '', code] = /^\[Command exited with code (\d+)\]\n?/.exec(result) ?? [];
  return { before, exitCode: code === undefined ? undefined : Number(code) };
}

/** Cline wraps what the user typed, and puts its own notices and attached files around that. */
export function typedIn(text: string): string | undefined {
  return /^(?:<mode_notice>[^<]*<\/mode_notice>\s*)*<user_input\b[^>]*>([\s\S]*)<\/user_input>/.exec(text)?.[1];
}
