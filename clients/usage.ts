import { asText } from '../hooks/history/model.ts';
import { usage as claude } from './claude/transcript/usage.ts';
import { usage as codex } from './codex/usage.ts';
import { usage as copilot } from './copilot-cli/usage.ts';
import { usage as pi } from './pi/usage.ts';
import type { UsageReader } from './shared/transcripts/usage.ts';

/** These are not in the clients' descriptions, because hooks load those and only `replay` and `stats` need these. */
export const USAGE_READERS: ReadonlyMap<string, UsageReader> = new Map([
  ['claude', claude],
  ['codex', codex],
  ['copilot-cli', copilot],
  ['pi', pi],
  // The name of its file has only the start of the id.
  ['gemini', { open: (_path, [first]) => ({ id: asText(first?.sessionId) }) }],
]);
