import { join } from 'node:path';
import { estimateTokens } from '../../../hooks/compress/tokens.ts';
import { loadSettings, settingsPath } from '../../../hooks/settings/load.ts';
import { asFields } from '../../../hooks/values.ts';
import { addToList, loggedTool, namedPart, pinnedParts, switchOff, total } from '../../shared/inventory/parts.ts';
import type { Part, Setup } from '../../shared/inventory/types.ts';
import { AGENT, ALL_DEFERRABLE, DEFERRED_BY_CONSENT, TOOL_SEARCH } from '../deferrable.ts';
import { settingValues } from '../home.ts';
import { findRecentCalls } from '../transcript/recent-calls.ts';
import type { PrefixLog } from './log.ts';

const TOOLS = { ...DEFERRED_BY_CONSENT, Bash: 943, Read: 496, Skill: 398, [TOOL_SEARCH]: 328, Edit: 214, Write: 142 };

/** Tools that go together. They are worth switching off only where the client has no tool search to defer them. */
const OPTIONAL_TOOLS: [names: string[], givesUp: string][] = [
  [['Workflow'], 'The model cannot run a workflow.'],
  [['ScheduleWakeup', 'CronCreate', 'CronDelete', 'CronList'], 'The model cannot schedule work, as /loop does.'],
  [['EnterWorktree', 'ExitWorktree'], 'The model cannot move the conversation into a git worktree.'],
  [['NotebookEdit'], 'The model has no tool for the cells of a Jupyter notebook.'],
];

const GIVEN_UP: Record<string, string> = {
  [AGENT]: 'The model no longer reads when to start a subagent, so ask for one. Its first use takes one more request.',
  AskUserQuestion:
    'The model may ask in plain text, or guess, where it would have offered choices. Its first use takes one more request.',
};

/** It is on by default, so it is assumed where nothing was logged. */
export function hasToolSearch({ tools }: PrefixLog): boolean {
  return tools.length === 0 || tools.some(({ name }) => name === TOOL_SEARCH);
}

function nameOnly(name: string): Part {
  return { ...namedPart('tool', name, estimateTokens(`${name}\n`), 'transcript'), deferred: true };
}

/** The user's permission rules of these kinds, as one text. */
function rulesOf({ machine }: Setup, ...kinds: string[]): string {
  return JSON.stringify(
    settingValues(machine, 'permissions').map((rules) => kinds.map((kind) => asFields(rules)[kind])),
  );
}

/** As the next conversation will have them, which may differ from the one that was logged. */
function deferrableParts(setup: Setup, listed: Part[], agentList: number): Part[] {
  const { machine, root, isInstalled } = setup;
  const { deferTools, deferAlso, defaultMode } = loadSettings(machine);
  const defers = deferTools && defaultMode !== 'off';
  const staying = defers && isInstalled ? findRecentCalls(machine, root) : Object.keys(ALL_DEFERRABLE);
  const place = (part: Part): Part => {
    const { name } = part;
    const givesUp = GIVEN_UP[name];
    if (!givesUp || deferAlso.includes(name)) return staying.includes(name) ? part : nameOnly(name);
    const edits = [addToList(settingsPath(machine), ['deferAlso'], name)];
    const alsoRemoves = name === AGENT ? agentList : 0;
    const cut = { action: 'defer', givesUp, leaves: nameOnly(name).tokens, alsoRemoves, edits, uncredited: true };
    return defers ? { ...part, cut } : part;
  };
  // Without a terminal there is no tool for questions.
  const isSent = (name: string): boolean => !GIVEN_UP[name] || listed.some((part) => part.name === name);
  const denied = rulesOf(setup, 'deny');
  return pinnedParts('tool', ALL_DEFERRABLE)
    .filter(({ name }) => isSent(name) && !denied.includes(`"${name}"`))
    .map((part) => listed.find(({ name, deferred }) => name === part.name && !deferred) ?? part)
    .map(place);
}

function withCuts(setup: Setup, tools: Part[]): Part[] {
  const path = join(setup.root, 'settings.json');
  const permitted = rulesOf(setup, 'allow', 'ask');
  const groups = OPTIONAL_TOOLS.flatMap(([group, givesUp]): Part[] => {
    const own = tools.filter(({ name }) => group.includes(name));
    const names = own.map(({ name }) => name);
    if (own.length === 0) return [];
    const edits = names.map((name) => addToList(path, ['permissions', 'deny'], name));
    return [
      {
        ...namedPart('tool', names.join('+'), total(own), 'transcript'),
        usedAs: group.map((name) => `tool:${name}`),
        wanted: group.some((name) => permitted.includes(`"${name}`)),
        cut: switchOff(givesUp, ...edits),
      },
    ];
  });
  return [...tools.filter(({ name }) => !OPTIONAL_TOOLS.some(([group]) => group.includes(name))), ...groups];
}

/** Claude Code's own tools. `agentList` is the size of its list of agents. */
export function toolParts(setup: Setup, log: PrefixLog, agentList: number): Part[] {
  const isBuiltIn = ({ name }: Part): boolean => !name.startsWith('mcp__');
  const logged = log.tools.map(loggedTool);
  if (!hasToolSearch(log)) return withCuts(setup, logged.filter(isBuiltIn));
  const listed = [...(logged.length > 0 ? logged : pinnedParts('tool', TOOLS)), ...log.deferred.map(nameOnly)];
  const others = listed.filter((part) => isBuiltIn(part) && !Object.hasOwn(ALL_DEFERRABLE, part.name));
  return [...others, ...deferrableParts(setup, listed, agentList)];
}
