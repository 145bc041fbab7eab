import { agentsMd } from './agents-md/client.ts';
import { amp } from './amp/client.ts';
import { antigravity } from './antigravity/client.ts';
import { claude } from './claude/client.ts';
import { cline } from './cline/client.ts';
import { codex } from './codex/client.ts';
import { continueDev } from './continue/client.ts';
import { copilot } from './copilot/client.ts';
import { copilotCli } from './copilot-cli/client.ts';
import { crush } from './crush/client.ts';
import { cursor } from './cursor/client.ts';
import { droid } from './droid/client.ts';
import { gemini } from './gemini/client.ts';
import { goose } from './goose/client.ts';
import { hermes } from './hermes/client.ts';
import { junie } from './junie/client.ts';
import { kilo } from './kilo/client.ts';
import { kiro } from './kiro/client.ts';
import { opencode } from './opencode/client.ts';
import { pi } from './pi/client.ts';
import { qwen } from './qwen/client.ts';
import { roo } from './roo/client.ts';
import type { Client } from './types.ts';
import { windsurf } from './windsurf/client.ts';
import { zed } from './zed/client.ts';

/** The first is the one that `--config-dir` means unless `--only` names another. */
export const CLIENTS: readonly Client[] = [
  claude,
  pi,
  gemini,
  codex,
  copilotCli,
  opencode,
  hermes,
  cursor,
  windsurf,
  cline,
  kiro,
  copilot,
  amp,
  zed,
  roo,
  kilo,
  continueDev,
  junie,
  qwen,
  goose,
  droid,
  antigravity,
  crush,
  agentsMd,
];

/** What `--project` writes when it finds no client. */
export const GENERIC_CLIENT: Client = agentsMd;
