import { join } from 'node:path';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { readJson } from '../shared/install/inspect.ts';
import {
  addToList,
  loggedPart,
  openingRows,
  pinnedParts,
  promptPart,
  serverPart,
  skillCut,
  skillParts,
} from '../shared/inventory/parts.ts';
import type { Edit, Inventory, Part, Setup } from '../shared/inventory/types.ts';
import { activityInFiles, usesOfCall, usesOfPrompt } from '../shared/inventory/uses.ts';

const PROMPT = 4400;
/** Only a flag can leave a tool out, so none of these has a cut. */
const TOOLS = {
  session_store_sql: 1622,
  task: 633,
  bash: 606,
  write_agent: 503,
  grep: 355,
  read_agent: 294,
  list_agents: 274,
  read_bash: 225,
  edit: 217,
  view: 197,
  skill: 192,
  sql: 154,
  create: 125,
  glob: 124,
  stop_bash: 100,
  list_bash: 86,
  fetch_copilot_cli_documentation: 50,
};

const SKILL_ENTRY = /<skill>\s*<name>(.*)<\/name>[\s\S]*?<location>(.*)<\/location>\s*<\/skill>/g;
const MEMORY = /<custom_instruction>[\s\S]*?<\/custom_instruction>/g;

function parts(setup: Setup): Part[] {
  const path = join(setup.root, 'settings.json');
  const isPrompt = (row: Row): boolean => row.type === 'system.message';
  const logged = asText(asFields(openingRows(setup.recent, isPrompt).find(isPrompt)?.data).content);
  // Files and skills are counted by themselves.
  const prompt = setup.files.reduce(
    (rest, { text }) => rest.replace(text.trim(), ''),
    logged.replace(MEMORY, '').replace(SKILL_ENTRY, ''),
  );
  const disable = (name: string): Edit => addToList(path, ['disabledSkills'], name);
  const onDisk = skillParts(setup, disable);
  const listed = [...logged.matchAll(SKILL_ENTRY)].flatMap(([entry, name = '', location]): Part[] => {
    if (location === 'project' || onDisk.some((part) => part.name === name)) return [];
    return [{ ...loggedPart('skill', name, entry), cut: skillCut(disable(name)) }];
  });
  const { mcpServers } = readJson(join(setup.root, 'mcp-config.json'));
  const servers = Object.entries(asFields(mcpServers)).map(([name, server]) =>
    serverPart(name, `${name}-*`, server, addToList(path, ['disabledMcpServers'], name)),
  );
  return [promptPart(prompt, PROMPT), ...pinnedParts('tool', TOOLS), ...servers, ...onDisk, ...listed];
}

function usesOf({ type, data }: Row): string[] {
  const fields = asFields(data);
  if (type === 'skill.invoked') return [`skill:${fields.name}`];
  if (type === 'user.message') return usesOfPrompt(asText(fields.content));
  // A long tool name is shortened, so the server's own name counts too.
  if (type === 'tool.execution_start')
    return [...usesOfCall(fields.toolName, fields.arguments), `mcp:${asText(fields.mcpServerName)}`];
  return asRows(fields.toolRequests).flatMap((call) => usesOfCall(call.name, call.arguments));
}

export const inventory: Inventory = { parts, activity: (conversations) => activityInFiles(conversations, usesOf) };
