import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { estimateTokens } from '../../../hooks/compress/tokens.ts';
import { replaceWording } from '../../../hooks/conversation/wording.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { type Machine, projectRoot } from '../../../hooks/platform/machine.ts';
import { loadSettings } from '../../../hooks/settings/load.ts';
import { asFields, asRows, asText, valueAt } from '../../../hooks/values.ts';
import { visible } from '../../shared/context/places.ts';
import { readJson } from '../../shared/install/inspect.ts';
import {
  addToList,
  joinPlugins,
  loggedPart,
  loggedSize,
  namedPart,
  pinnedParts,
  plainName,
  promptPart,
  serverPart,
  setJson,
  total,
} from '../../shared/inventory/parts.ts';
import type { Activity, Inventory, Part, Setup } from '../../shared/inventory/types.ts';
import { activityInFiles, usesOfCall, usesOfPrompt, usesOfSkillText } from '../../shared/inventory/uses.ts';
import { contentText, type Found, findFiles } from '../../shared/transcripts/reader.ts';
import { AGENT } from '../deferrable.ts';
import { settingValues, stateFile } from '../home.ts';
import { SHORT_TEXTS } from '../short-texts.ts';
import { findRecentCalls } from '../transcript/recent-calls.ts';
import { type PrefixLog, readPrefixLog } from './log.ts';
import { searchModelParts } from './search-model.ts';
import { hasToolSearch, toolParts } from './tools.ts';

const PROMPT = 1580;
const ENVIRONMENT = 450;
const AGENTS = { Explore: 110, Plan: 71, 'general-purpose': 61, claude: 32, 'statusline-setup': 26 };
const BUNDLED_SKILLS = {
  dataviz: 332,
  'claude-api': 322,
  'code-review': 259,
  'update-config': 154,
  loop: 91,
  run: 81,
  'plugin-authoring': 67,
  'keybindings-help': 58,
  'workflow-authoring': 50,
  simplify: 42,
  'fewer-permission-prompts': 38,
  'security-review': 16,
  init: 15,
};

const settingsFile = (root: string): string => join(root, 'settings.json');

const readState = (machine: Machine): Row => readJson(stateFile(machine));

function projectServers(state: Row, folder: string): Row {
  const local = asFields(valueAt(state, ['projects', folder, 'mcpServers']));
  return { ...asFields(readJson(join(folder, '.mcp.json')).mcpServers), ...local };
}

/** The client denies a server by its name, so that would also hit a project's server of the same name. */
function isNamedByAProject(state: Row, here: string, name: string): boolean {
  return [here, ...Object.keys(asFields(state.projects))].some((folder) => {
    const file = join(folder, '.mcp.json');
    const isShared = visible(file)?.isFile() && readText(file)?.includes(JSON.stringify(name));
    return isShared || valueAt(state, ['projects', folder, 'mcpServers', name]) !== undefined;
  });
}

function isDefinedIn(folder: string, name: string): boolean {
  const files = [`skills/${name}/SKILL.md`, `commands/${name}.md`, `agents/${name}.md`];
  return files.some((file) => existsSync(join(folder, '.claude', file)));
}

function serverParts({ machine, root }: Setup, log: PrefixLog): Part[] {
  const state = readState(machine);
  const users = asFields(state.mcpServers);
  const configured = { ...users, ...projectServers(state, projectRoot(machine)) };
  const toolNames = [...log.tools.map(({ name }) => asText(name)), ...log.deferred];
  // Plugins and the account's connectors bring servers that are in no settings file.
  const others = toolNames.flatMap((name) => /^mcp__((?:plugin|claude_ai)_.+?)__/.exec(name)?.[1] ?? []);
  // A hook can call a server's tool, which leaves no call in a transcript.
  const relied = JSON.stringify(['allowedMcpServers', 'hooks'].map((key) => settingValues(machine, key)));
  return [...new Set([...Object.keys(configured), ...others])].map((name) => {
    const lead = `mcp__${name}__`;
    const deferred = log.deferred.filter((tool) => plainName(tool).startsWith(plainName(lead)));
    const named = estimateTokens([...deferred, log.instructions.get(name) ?? ''].join('\n').trim());
    const tokens = (loggedSize(log.tools, lead).tokens ?? 0) + named;
    const edit = addToList(settingsFile(root), ['deniedMcpServers'], { serverName: name });
    const isOnlyUsers = Object.hasOwn(users, name) && !isNamedByAProject(state, projectRoot(machine), name);
    return {
      // A project's server is never started, since a cloned repository can name any program.
      ...serverPart(name, `${lead}*`, users[name], isOnlyUsers ? edit : undefined),
      ...(tokens > 0 && { tokens, basis: 'transcript' }),
      deferred: hasToolSearch(log),
      wanted: relied.includes(JSON.stringify(name)),
    };
  });
}

function skillParts({ machine, root, files }: Setup, log: PrefixLog): Part[] {
  const noBundled = settingValues(machine, 'disableBundledSkills').includes(true);
  const bundled = pinnedParts('skill', noBundled ? {} : BUNDLED_SKILLS).filter(
    ({ name }) => log.skills.size === 0 || log.skills.has(name),
  );
  const onDisk = files
    .filter(({ kind, text, path }) => kind === 'skill' && text && basename(join(path, '../..')) === 'skills')
    .map(({ path, text }) => {
      const plugin = join(path, '../../..');
      const lead = existsSync(join(plugin, '.claude-plugin')) ? `${basename(plugin)}:` : '';
      return { ...namedPart('skill', lead + basename(dirname(path)), estimateTokens(text), 'file'), path };
    });
  const skills = new Map([...bundled, ...onDisk].map((part) => [part.name, part]));
  for (const [name, entry] of log.skills) {
    // A skill that was listed by name alone says nothing of its full size.
    if (entry === `- ${name}` && skills.has(name)) continue;
    skills.set(name, { ...skills.get(name), ...loggedPart('skill', name, entry) });
  }
  const overrides = settingValues(machine, 'skillOverrides');
  return [...skills.values()].map((part): Part => {
    const chosen = overrides.map((one) => valueAt(one, [part.name])).find(Boolean);
    const leaves = estimateTokens(`- ${part.name}\n`);
    if (chosen === 'name-only') return { ...part, tokens: leaves, deferred: true };
    if (chosen) return chosen === 'on' ? part : { ...part, tokens: 0 };
    const givesUp = 'The model no longer reads when to use the skill, so name it yourself. It still runs.';
    const edits = [setJson(settingsFile(root), ['skillOverrides', part.name], 'name-only')];
    const project = projectRoot(machine);
    const uncredited = project !== machine.home && isDefinedIn(project, part.name);
    // The client ignores this setting for a plugin's skills.
    return pluginOf(part)
      ? part
      : { ...part, cut: { action: 'list by name only', givesUp, leaves, edits, uncredited } };
  });
}

function agentParts({ agents }: PrefixLog): Part[] {
  if (agents.size === 0) return pinnedParts('agent', AGENTS);
  return [...agents].map(([name, line]) => loggedPart('agent', name, line));
}

/** The log has the client's own wording, of which the hooks send a shorter one. A cut saves only what is left of it. */
function shortened({ machine, root, isInstalled }: Setup, log: PrefixLog, listed: Part[]): Part[] {
  const { shortListings, defaultMode } = loadSettings(machine);
  if (!shortListings || defaultMode === 'off') return listed;
  const used = isInstalled ? findRecentCalls(machine, root) : [];
  return listed.map((part) => {
    const { kind, name, path, cut, tokens = 0 } = part;
    const wording = SHORT_TEXTS.find(({ use }) => use === `${kind}:${name}` && !used.includes(use));
    if (!wording || path) return part;
    const entry = part.basis === 'transcript' && (kind === 'skill' ? log.skills : log.agents).get(name);
    const left = Math.min(tokens, estimateTokens(entry ? replaceWording(`\n${entry}`, wording) : wording.short));
    return isInstalled ? { ...part, tokens: left } : { ...part, cut: cut && { ...cut, alsoRemoves: left - tokens } };
  });
}

function pluginOf({ kind, name }: Part): string | undefined {
  return (kind === 'mcp' ? /^plugin_([^_]+)_/ : /^([^:]+):/).exec(name)?.[1];
}

function parts(setup: Setup): Part[] {
  const log = readPrefixLog(setup.recent);
  const here = projectRoot(setup.machine);
  const there = log.cwd ? projectRoot({ ...setup.machine, cwd: log.cwd }) : here;
  const isElsewhere = ({ name, path }: Part): boolean =>
    !path && there !== setup.machine.home && isDefinedIn(there, name) && !isDefinedIn(here, name);
  const listed = shortened(setup, log, [...skillParts(setup, log), ...agentParts(log)]).filter(
    (part) => !isElsewhere(part),
  );
  const agents = listed.filter(({ kind }) => kind === 'agent');
  const tools = toolParts(setup, log, total(agents));
  // The list of agents is sent when their tool is loaded.
  const isWaiting = tools.some(({ name, deferred }) => name === AGENT && deferred);
  const sent = listed.map((part) => (isWaiting && agents.includes(part) ? { ...part, tokens: 0 } : part));
  return [
    promptPart(log.prompt, PROMPT),
    promptPart('', ENVIRONMENT, 'environment'),
    ...tools,
    ...searchModelParts(setup),
    ...joinPlugins([...sent, ...serverParts(setup, log)], pluginOf),
  ];
}

function usesOf({ type, message, isMeta, attachment }: Row): string[] {
  const { content } = asFields(message);
  // The client's own messages mention skills that nobody used, but they also hold a skill that an agent preloads.
  if (type === 'user') return (isMeta ? usesOfSkillText : usesOfPrompt)(contentText(content));
  if (type === 'attachment') return usesOfPrompt(contentText(asFields(attachment).prompt));
  const calls = asRows(content).filter((block) => block.type === 'tool_use');
  return calls.flatMap(({ name, input }) => usesOfCall(name, input));
}

function* activity(conversations: Found[], machine: Machine): Generator<Activity> {
  const subagents = conversations.flatMap(({ path }) =>
    findFiles(join(path.replace(/\.jsonl$/, ''), 'subagents'), 2, /\/(agent-[^/]+)\.jsonl$/),
  );
  yield* activityInFiles([...conversations, ...subagents], usesOf);
  // This also has the uses in conversations that kept no transcript.
  for (const [name, usage] of Object.entries(asFields(readState(machine).skillUsage))) {
    const time = asFields(usage).lastUsedAt;
    if (typeof time === 'number') yield { time, uses: [`skill:${name}`] };
  }
}

export const inventory: Inventory = { parts, activity };
