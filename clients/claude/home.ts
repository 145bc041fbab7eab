import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { parseRecord } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { homeFolder } from '../shared/install/artifacts.ts';
import { AGENTS } from '../shared/install/project-rules.ts';

export const claudeHome = homeFolder('CLAUDE_CONFIG_DIR', '.claude');

/** The file with the user's MCP servers, and the client's own count of skill uses. */
export function stateFile(machine: Machine): string {
  return join(machine.env.CLAUDE_CONFIG_DIR ? claudeHome(machine) : machine.home, '.claude.json');
}

/** Where settings, commands and skills are: the project's folder, then the user's. */
export function settingsFolders(machine: Machine): [string, string] {
  return [join(machine.env.CLAUDE_PROJECT_DIR ?? machine.cwd, '.claude'), claudeHome(machine)];
}

/** The values that the settings files give one key, the strongest first. */
export function settingValues(machine: Machine, key: string): unknown[] {
  const [project, user] = settingsFolders(machine);
  const files = [join(project, 'settings.local.json'), join(project, 'settings.json'), join(user, 'settings.json')];
  return files.map((path) => parseRecord<Record<string, unknown>>(readText(path)?.trim())?.[key]);
}

export const PROJECT_RULES = '.claude/rules/tersel.md';

/** The files at a repository's root that Claude Code loads, and that other clients read too. */
export function memoryFiles(root: string): string[] {
  const memory = readText(join(root, 'CLAUDE.md'));
  return ['@', '@./'].some((lead) => memory?.includes(lead + AGENTS)) ? ['CLAUDE.md', AGENTS] : ['CLAUDE.md'];
}
