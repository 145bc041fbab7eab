import { readText } from '../hooks/state/encoding.ts';
import { UNANSWERED } from '../rules/commands.ts';

/** How Claude Code, Codex and Gemini CLI all take text for the model from a hook. */
export function withContext(hookEventName: string, additionalContext: string | undefined): object | undefined {
  return additionalContext ? { hookSpecificOutput: { hookEventName, additionalContext } } : undefined;
}

/** Whether one of these files is a command or a skill that the user wrote themselves. */
export function anyIsUsers(paths: string[]): boolean {
  return paths.some((path) => readText(path)?.includes(UNANSWERED) === false);
}
