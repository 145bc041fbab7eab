import { inventory as claude } from './claude/inventory/inventory.ts';
import { inventory as codex } from './codex/inventory.ts';
import { inventory as copilotCli } from './copilot-cli/inventory.ts';
import { inventory as gemini } from './gemini/inventory.ts';
import { inventory as opencode } from './opencode/inventory.ts';
import { inventory as pi } from './pi/inventory.ts';
import type { Inventory } from './shared/inventory/types.ts';

/** By client id. This list is apart from the registry, which hooks load. */
export const INVENTORIES: Record<string, Inventory> = {
  claude,
  codex,
  'copilot-cli': copilotCli,
  gemini,
  opencode,
  pi,
};
