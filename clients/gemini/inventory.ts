import { basename, dirname, join } from 'node:path';
import { estimateTokens } from '../../hooks/compress/tokens.ts';
import { listFolder, pathsIn } from '../../hooks/platform/files.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, valueAt } from '../../hooks/values.ts';
import { contextFiles } from '../shared/context/files.ts';
import { readJson } from '../shared/install/inspect.ts';
import { isFile } from '../shared/install/project-rules.ts';
import {
  addToList,
  namedPart,
  pinnedParts,
  promptPart,
  serverPart,
  setJson,
  skillCut,
  skillName,
  skillParts,
  switchOff,
} from '../shared/inventory/parts.ts';
import type { Edit, Inventory, Part, Setup } from '../shared/inventory/types.ts';
import { activityInFiles, usesOfCall, usesOfPrompt } from '../shared/inventory/uses.ts';
import { contentText, findFiles } from '../shared/transcripts/reader.ts';

/** Gemini CLI logs nothing of its prompt and tools. */
const PROMPT = 4540;
const TOOLS = {
  write_todos: 1251,
  replace: 942,
  run_shell_command: 500,
  grep_search: 341,
  glob: 225,
  read_file: 209,
  update_topic: 202,
  web_fetch: 200,
  list_directory: 185,
  read_background_output: 182,
  activate_skill: 157,
  invoke_agent: 156,
  write_file: 122,
  list_background_processes: 90,
  google_web_search: 78,
  enter_plan_mode: 58,
};
const BUILT_IN_SKILLS = { 'antigravity-support': 109, 'skill-creator': 97 };
/** The list of agents, and the part of the prompt that explains them. Their tool stays when they are off. */
const SUBAGENTS = 360;

function extensionParts({ machine, root }: Setup): Part[] {
  return pathsIn(join(root, 'extensions')).flatMap((folder) => {
    const name = basename(folder);
    const manifest = join(folder, 'gemini-extension.json');
    if (name === 'tersel' || !isFile(manifest)) return [];
    const { contextFileName = 'GEMINI.md', mcpServers } = readJson(manifest);
    const memory = [contextFileName].flat().map((file) => `$/${file}`);
    const files = contextFiles({ loads: { memory, skills: ['$/skills/'] } }, machine, folder);
    const usedAs = [
      ...files.filter(({ kind }) => kind === 'skill').map((file) => `skill:${skillName(file)}`),
      ...Object.keys(asFields(mcpServers)).map((server) => `tool:mcp_${server}_*`),
    ];
    return [{ ...namedPart('plugin', name, estimateTokens(files.map(({ text }) => text).join('\n')), 'file'), usedAs }];
  });
}

function parts(setup: Setup): Part[] {
  const path = join(setup.root, 'settings.json');
  const settings = readJson(path);
  const disable = (name: string): Edit => addToList(path, ['skills', 'disabled'], name);
  const builtIn = pinnedParts('skill', BUILT_IN_SKILLS).map((part) => ({
    ...part,
    cut: skillCut(disable(part.name)),
  }));
  const skills = [...builtIn, ...skillParts(setup, disable)];
  const allowed = [valueAt(settings, ['mcp', 'allowed'])].flat();
  const servers = Object.entries(asFields(settings.mcpServers)).map(([name, server]) => ({
    ...serverPart(name, `mcp_${name}_*`, server, addToList(path, ['mcp', 'excluded'], name)),
    wanted: allowed.includes(name),
  }));
  const subagents: Part = {
    ...namedPart('agent', 'subagents', SUBAGENTS, 'pinned'),
    usedAs: ['tool:invoke_agent'],
    wanted: settings.agents !== undefined || listFolder(join(setup.root, 'agents')).length > 0,
    cut: switchOff('The model cannot start a subagent.', setJson(path, ['experimental', 'enableAgents'], false)),
  };
  return [
    promptPart('', PROMPT),
    ...pinnedParts('tool', TOOLS),
    subagents,
    ...servers,
    ...extensionParts(setup),
    ...(valueAt(settings, ['skills', 'enabled']) === false ? skills.map((part) => ({ ...part, tokens: 0 })) : skills),
  ];
}

function usesOf(row: Row): string[] {
  return [row, ...asRows(row.messages ?? asFields(row.$set).messages)].flatMap(({ type, content, toolCalls }) => [
    ...(type === 'user' ? usesOfPrompt(contentText(content)) : []),
    ...asRows(toolCalls).flatMap(({ name, args }) => usesOfCall(name, args)),
  ]);
}

export const inventory: Inventory = {
  parts,
  activity: (conversations) => {
    // A subagent's transcript is in a folder below those of the conversations.
    const folders = [...new Set(conversations.map(({ path }) => dirname(path)))];
    const subagents = folders.flatMap((folder) => findFiles(folder, 1, /\/chats\/[^/]+\/([^/]+)\.jsonl?$/));
    return activityInFiles([...conversations, ...subagents], usesOf);
  },
};
