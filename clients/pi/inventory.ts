import { dirname, join, relative } from 'node:path';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { isWithin } from '../../hooks/platform/repository.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { readJson } from '../shared/install/inspect.ts';
import {
  addToList,
  loggedSize,
  loggedTool,
  openingRows,
  pinnedParts,
  promptPart,
  serverPart,
  setJson,
  skillParts,
} from '../shared/inventory/parts.ts';
import type { Inventory, Part, Setup } from '../shared/inventory/types.ts';
import { activityInFiles, usesOfCall, usesOfPrompt } from '../shared/inventory/uses.ts';
import { contentText } from '../shared/transcripts/reader.ts';

const PROMPT = 540;
const TOOLS = { edit: 245, read: 159, bash: 116, write: 91 };
/** The sections of the prompt that are counted from their own files. */
const FROM_FILES = ['addendum', 'project_context', 'skills', 'tersel'];

function skills(setup: Setup): Part[] {
  const { root } = setup;
  const path = join(root, 'settings.json');
  const place = (file: string): string => (isWithin(root, file) ? relative(root, dirname(file)) : dirname(file));
  const included = [readJson(path).skills].flat().filter((entry) => !asText(entry).startsWith('-'));
  return skillParts(setup, (_, file) => addToList(path, ['skills'], `-${place(file)}`)).map((part) => ({
    ...part,
    wanted: included.some((entry) => asText(entry).includes(part.name)),
  }));
}

function parts(setup: Setup): Part[] {
  const isPrompt = (row: Row): boolean => asFields(row.message).role === 'system';
  const { sections, toolsAdded } = asFields(openingRows(setup.recent, isPrompt).find(isPrompt)?.message);
  const prompt = Object.entries(asFields(sections)).flatMap(([name, text]) => (FROM_FILES.includes(name) ? [] : text));
  const logged = asRows(toolsAdded).map(({ name, description, parameters }) => ({ name, description, parameters }));
  const tools = logged.filter(({ name }) => !asText(name).startsWith('mcp__')).map(loggedTool);
  const path = join(setup.root, 'mcp.json');
  const servers = Object.entries(asFields(readJson(path).mcpServers)).map(([name, server]) => ({
    ...serverPart(name, `mcp__${name}__*`, server, setJson(path, ['mcpServers', name, 'enabled'], false)),
    ...loggedSize(logged, `mcp__${name}__`),
    deferred: asFields(server).exposure !== 'direct',
  }));
  return [
    promptPart(prompt.join('\n'), PROMPT),
    ...(tools.length > 0 ? tools : pinnedParts('tool', TOOLS)),
    ...servers,
    ...skills(setup),
  ];
}

function usesOf({ message }: Row): string[] {
  const { role, content } = asFields(message);
  if (role === 'user') return usesOfPrompt(contentText(content));
  const calls = asRows(content).filter(({ type }) => type === 'toolCall');
  return calls.flatMap((call) => usesOfCall(call.name, call.arguments));
}

export const inventory: Inventory = { parts, activity: (conversations) => activityInFiles(conversations, usesOf) };
