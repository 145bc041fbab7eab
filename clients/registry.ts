import { claude } from './claude/client.ts';
import { cline } from './cline/client.ts';
import { codex } from './codex/client.ts';
import { copilot } from './copilot/client.ts';
import { cursor } from './cursor/client.ts';
import { gemini } from './gemini/client.ts';
import { kiro } from './kiro/client.ts';
import { pi } from './pi/client.ts';
import type { Client } from './types.ts';
import { windsurf } from './windsurf/client.ts';

/** The first is the one that `--config-dir` means unless `--only` names another. */
export const CLIENTS: readonly Client[] = [claude, pi, gemini, codex, cursor, windsurf, cline, kiro, copilot];
