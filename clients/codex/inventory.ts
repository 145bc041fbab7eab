import { join } from 'node:path';
import { estimateTokens } from '../../hooks/compress/tokens.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { parseRecord } from '../../hooks/platform/files.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { sameValue } from '../../hooks/platform/jsonc/edit.ts';
import { inFile } from '../../hooks/platform/jsonc/parse.ts';
import { scanToml } from '../../hooks/platform/toml.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import {
  joinPlugins,
  loggedPart,
  loggedSize,
  loggedTool,
  namedPart,
  openingRows,
  pinnedParts,
  promptPart,
  serverPart,
  skillName,
  switchOff,
} from '../shared/inventory/parts.ts';
import type { Edit, Inventory, Part, Setup } from '../shared/inventory/types.ts';
import { activityInFiles, usesOfCall, usesOfPrompt } from '../shared/inventory/uses.ts';
import { contentText } from '../shared/transcripts/reader.ts';
import { DIRECT_TOOLS } from './config.ts';
import { SCRIPT_WAIT } from './waits.ts';

const PROMPT = 3470;
const PERMISSIONS = 800;
const TOOLS = { exec: 2851, wait: 315, request_user_input_async: 295, send_message_to_user_async: 171, sleep: 90 };
/** The six tools, and the text that explains them. */
const SUBAGENTS = 1580;

const COMPACTION_KEY = 'model_auto_compact_token_limit';
const COMPACT_AT = 150_000;

interface Config {
  /** The path of each key and table, and of the keys alone. */
  keys: string[][];
  assigned: string[][];
  /** A key's value, where its TOML is also JSON. */
  value: (...keys: string[]) => unknown;
  set: (table: string[], key: string, value: number | boolean) => Edit;
}

function readConfig(root: string): Config {
  const path = join(root, 'config.toml');
  const text = readText(path) ?? '';
  const statements = inFile(path, () => scanToml(text));
  return {
    keys: statements.map((one) => one.path),
    assigned: statements.filter((one) => !one.header).map((one) => one.path),
    value: (...keys) => {
      const found = statements.find((one) => !one.header && sameValue(one.path, keys));
      const line = found ? text.slice(found.start, found.end) : '';
      return parseRecord<Row>(`{"value":${line.slice(line.indexOf('=') + 1)}}`)?.value;
    },
    set: (table, key, value) => ({ kind: 'toml', path, table, key, value: String(value), bare: true }),
  };
}

function serverParts({ keys, value, set }: Config, namespaces: Row[]): Part[] {
  const names = new Set(keys.flatMap(([table, name]) => (table === 'mcp_servers' && name ? [name] : [])));
  return [...names].map((name) => {
    const table = ['mcp_servers', name];
    const direct = loggedSize(
      namespaces.map((namespace) => ({ ...namespace, name: `${namespace.name}__` })),
      `mcp__${name}__`,
    );
    const deferred = { tokens: estimateTokens(`- mcp__${name}\n`), basis: 'file', deferred: true } as const;
    return {
      ...serverPart(name, `mcp__${name}__*`, undefined, set(table, 'enabled', false)),
      ...(direct.tokens ? direct : deferred),
      wanted: value(...table, 'required') === true,
    };
  });
}

/** Codex lists a skill by its name and place already, so there is nothing to cut. */
function skillParts({ files }: Setup, listing: string): Part[] {
  const logged = new Map([...listing.matchAll(/^- (\S+): .*\(file: .*/gm)].map(([line, name = '']) => [name, line]));
  const onDisk = files
    .filter(({ kind, text }) => kind === 'skill' && text)
    .map((file): Part => {
      const name = skillName(file);
      const line = logged.get(name);
      const tokens = estimateTokens(line ?? `- ${name}: (file: r0/${name}/SKILL.md)`);
      return { ...namedPart('skill', name, tokens, line ? 'transcript' : 'file'), path: file.path };
    });
  const others = [...logged]
    .filter(([name]) => !onDisk.some((part) => part.name === name))
    .map(([name, line]) => loggedPart('skill', name, line));
  return joinPlugins([...onDisk, ...others], ({ name }) => /^([^:]+):/.exec(name)?.[1]);
}

function settingParts({ assigned, set }: Config): Part[] {
  const isSet = (key: string): boolean =>
    assigned.some((path) => path.includes(key) && !path.includes(SCRIPT_WAIT.key));
  const compaction: Part = {
    kind: 'setting',
    name: 'compaction',
    basis: 'transcript',
    wanted: isSet(COMPACTION_KEY) || isSet('model_context_window'),
    cut: {
      action: 'compact at 150,000 tokens',
      givesUp: 'A long conversation is summarised sooner, and the model may have to read some things again.',
      compactsAt: COMPACT_AT,
      edits: [set([], COMPACTION_KEY, COMPACT_AT)],
    },
  };
  const directTools: Part = {
    kind: 'setting',
    name: 'direct-tools',
    wanted: isSet('code_mode'),
    cut: {
      action: 'call tools directly, so that their output can shrink',
      givesUp: 'The model cannot call these tools from a script, and the tools of your MCP servers are sent in full.',
      edits: [],
      option: DIRECT_TOOLS,
    },
  };
  return [compaction, directTools];
}

function parts(setup: Setup): Part[] {
  const config = readConfig(setup.root);
  const rows = openingRows(setup.recent, ({ type }) => type === 'session_meta').map(({ payload }) => asFields(payload));
  const texts = rows.filter(({ role }) => role === 'developer').flatMap(({ content }) => asRows(content));
  const section = (tag: string): string =>
    [...new Set(texts.map(({ text }) => asText(text)))].filter((text) => text.startsWith(`<${tag}`)).join('\n');
  const namespaces = asRows(rows.find(({ type }) => type === 'additional_tools')?.tools);
  const tools = namespaces
    .filter(({ name }) => name !== 'collaboration' && !asText(name).startsWith('mcp__'))
    .flatMap((namespace) => asRows(namespace.tools))
    .map(loggedTool);
  const agentTools = loggedSize(namespaces, 'collaboration').tokens;
  const subagents: Part = {
    ...(agentTools
      ? namedPart('tool', 'subagents', agentTools + estimateTokens(section('multi_agent')), 'transcript')
      : namedPart('tool', 'subagents', SUBAGENTS, 'pinned')),
    usedAs: ['tool:*spawn_agent*'],
    wanted: config.keys.some(([table]) => table === 'agents'),
    cut: switchOff('The model cannot start a subagent.', config.set(['agents'], 'enabled', false)),
  };
  return [
    promptPart(asText(asFields(rows[0]?.base_instructions).text), PROMPT),
    promptPart(section('permissions'), PERMISSIONS, 'permissions'),
    ...(tools.length > 0 ? tools : pinnedParts('tool', TOOLS)),
    subagents,
    ...serverParts(config, namespaces),
    ...skillParts(setup, section('skills_instructions')),
    ...settingParts(config),
  ];
}

function usesOf({ payload }: Row): string[] {
  const { type, role, content, name, namespace, input, arguments: args, item, invocation } = asFields(payload);
  if (role === 'user') return usesOfPrompt(contentText(content));
  const server = asText(asFields(item ?? invocation).server);
  if (server) return [`mcp:${server}`];
  if (!asText(type).endsWith('_call')) return [];
  const inScript = /\btools\.\w+/g;
  return [
    ...usesOfCall(name, input ?? args),
    `tool:${asText(namespace)}__${asText(name)}`,
    ...(asText(input).match(inScript) ?? []).map((call) => call.replace('tools.', 'tool:')),
  ];
}

export const inventory: Inventory = { parts, activity: (conversations) => activityInFiles(conversations, usesOf) };
