import { DEFAULT_STYLE } from '../../../rules/style.ts';
import { forTeam, RULES_TITLE, renderRules } from '../../../rules/text.ts';
import type { LiveConversation } from '../../conversation/conversation.ts';
import { readText } from '../../platform/encoding.ts';
import type { Machine } from '../../platform/machine.ts';
import { lastingSettings, teamSettings } from '../../settings/load.ts';
import type { SettingKey, Settings } from '../../settings/schema.ts';
import { styleOf } from './decide.ts';

/** Whether a change of this setting can change the rules, or what is installed to enforce them. */
export function shapesRules(key: SettingKey): boolean {
  return /^(?:persona|focus|lang|longWaits|rules\..*|budgets\..*)$/.test(key);
}

/** With every rule switched off the title stays, since that is how a rule file is known. */
function fileText(settings: Settings): string {
  return renderRules(styleOf(settings, { stateBudgets: true })) || `${RULES_TITLE}\n`;
}

/**
 * The text of an installed rule file. One in a client's own folder is read in every project, so it takes nothing from
 * the project that the installer happens to run in; pass `project` only for a file that lives in that project.
 */
export function installedRules(machine: Machine, project?: string): string {
  return fileText(lastingSettings(machine, project));
}

/** The text of a rule file that is committed for a team, which holds nothing of one user's. */
export function teamRules(machine: Machine): string {
  return forTeam(fileText(teamSettings(machine)));
}

const IN_FILE = new RegExp(`^${RULES_TITLE}$[^]*?(?=^<!-- tersel:end|(?![^]))`, 'm');

/** The rules as a file has them, whether as a block or as all that follows its front matter. */
function rulesInFile(path: string): string | undefined {
  return IN_FILE.exec(readText(path)?.replaceAll('\r\n', '\n') ?? '')?.[0];
}

/** Whether a file has the rules in a team's form, with no word of tersel's command or its marker. */
export function hasTeamRules(path: string): boolean {
  const text = rulesInFile(path);
  return text !== undefined && forTeam(text) === text;
}

/** The rules that a context starts with, when they come from a file that may not know this project's settings. */
export function standingText({ machine, ruleFiles }: LiveConversation, wanted: string): string {
  let text: string | undefined;
  for (const path of ruleFiles?.() ?? []) text ??= rulesInFile(path);
  if (text === undefined || text === wanted) return wanted;
  // With no setting to explain the difference, the user has edited the file, and their words stand.
  if (wanted !== renderRules(DEFAULT_STYLE) || installedRules(machine) !== wanted) return text;
  return forTeam(text) === text ? forTeam(wanted) : wanted;
}
