import { shrinkMarkdown } from '../../../rules/markdown/shrink.ts';
import { estimateTokens } from '../../compress/tokens.ts';
import type { Settings } from '../../settings/schema.ts';

/** A shorter prompt for a subagent, if the user has opted in, the prompt is long, and shrinking it saves tokens. */
export function shrinkAgentPrompt(settings: Settings, prompt: string): string | undefined {
  const threshold = settings['budgets.agentPromptChars'];
  if (threshold === 0 || prompt.length <= threshold) return undefined;
  try {
    const shrunk = shrinkMarkdown(prompt);
    return estimateTokens(shrunk) < estimateTokens(prompt) ? shrunk : undefined;
  } catch (error) {
    // A prompt may well quote half of a managed block.
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
