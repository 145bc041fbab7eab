import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { inFile } from '../../hooks/platform/jsonc/parse.ts';
import { projectRoot } from '../../hooks/platform/machine.ts';
import { scanToml, startsWithPath } from '../../hooks/platform/toml.ts';
import { lastingSettings } from '../../hooks/settings/load.ts';
import { mcpServer } from '../shared/install/artifacts.ts';
import { editCommand, outputHookProblems, readJson } from '../shared/install/inspect.ts';
import type { OptIn, Problem, Target, TomlEntry } from '../types.ts';
import { awaitingApproval } from './approvals.ts';
import { SCRIPT_WAIT } from './waits.ts';

export const DIRECT_TOOLS = 'codex-direct-tools';

export function keysInConfig(root: string): string[][] {
  const path = join(root, 'config.toml');
  return inFile(path, () => scanToml(readText(path) ?? '')).map((statement) => statement.path);
}

/** Takes the built-in tools, and those of each MCP server that the user has now, out of code mode. */
export function directTools({ root }: Target): TomlEntry {
  const servers = keysInConfig(root).flatMap(([table, name]) =>
    table === 'mcp_servers' && name && name !== 'tersel' ? [name] : [],
  );
  return {
    kind: 'toml',
    path: join(root, 'config.toml'),
    table: ['features', 'code_mode'],
    key: 'direct_only_tool_namespaces',
    value: ['functions', ...new Set(servers.map((name) => `mcp__${name.replace(/\W/g, '_')}`))],
  };
}

/** The text of the statement that sets a key, which may be one that sets a table around it inline. */
function statementFor(root: string, key: string[]): string {
  const path = join(root, 'config.toml');
  const text = readText(path) ?? '';
  const found = inFile(path, () => scanToml(text)).find((one) => !one.header && startsWithPath(key, one.path));
  return found ? text.slice(found.start, found.end) : '';
}

/** The oldest version that was seen to accept the key. 0.140.0 does not start with it. */
const SCRIPT_WAIT_SINCE = '0.150.1';

export function scriptWait({ machine, root, isClientAtLeast }: Target): TomlEntry[] {
  if (!lastingSettings(machine).longWaits) return [];
  const table = ['features', 'code_mode'];
  // A shell that does not find Codex neither adds the key nor takes it out.
  const isKnown =
    isClientAtLeast(SCRIPT_WAIT_SINCE) ?? keysInConfig(root).some((path) => path.includes(SCRIPT_WAIT.key));
  const path = join(root, 'config.toml');
  return isKnown ? [{ kind: 'toml', path, table, ...SCRIPT_WAIT, bare: true, optional: true }] : [];
}

/** Of the models that Codex comes with, all but gpt-5.5 call their tools from scripts. One that it does not know never does. */
const CODE_MODE_MODEL = /^(?:gpt-(?:5\.[6-9]|[6-9]|daybreak)|codex-auto)/;

const usesCodeMode = (model: string): boolean => CODE_MODE_MODEL.test(model);

function callsToolsDirectly(target: Target): boolean {
  const { machine, root } = target;
  const chosen = statementFor(join(projectRoot(machine), '.codex'), ['model']) || statementFor(root, ['model']);
  const model = /=\s*["']+([^"']+)/.exec(chosen)?.[1];
  if (model && !usesCodeMode(model)) return true;
  const { table, key } = directTools(target);
  const statement = statementFor(target.root, [...table, key]);
  // A list that is there already is kept by the install, so it decides.
  return statement ? /["']functions["']/.test(statement) : target.options.includes(DIRECT_TOOLS);
}

export const optIn: OptIn = {
  option: DIRECT_TOOLS,
  isInForce: callsToolsDirectly,
  isNeededFor: usesCodeMode,
  without:
    'Codex calls its tools from scripts, where no output can shrink, so stats will show only what the rules cost.',
  trade: 'Direct calls let output shrink, but the model can no longer combine those tools in one script.',
  question: 'Have Codex call its tools directly?',
};

/** Codex gives a server few variables unless they are named, and these say where the files are. */
const SERVER_ENV = ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'CODEX_HOME'];

export function mcpEntries(target: Target): TomlEntry[] {
  const place = { path: join(target.root, 'config.toml'), table: ['mcp_servers', 'tersel'] };
  const values = Object.entries({ ...mcpServer(target), env_vars: SERVER_ENV });
  return values.map(([key, value]) => ({ kind: 'toml', ...place, key, value, vital: key === 'command' }));
}

export function problems(target: Target): Problem[] {
  const own = join(target.root, 'hooks.json');
  const { hooks: _hooks, description: _description, ...strays } = readJson(own);
  const others = [join(target.machine.cwd, '.codex/hooks.json')];
  const found = outputHookProblems(target, { event: 'PostToolUse', own, others, replaces: /\bstopReason\b/ });
  for (const key of Object.keys(strays)) {
    const message = `Codex ignores all of ${own} because of its key "${key}". Remove that key.`;
    found.push({ level: 'fail', message, fix: editCommand(own) });
  }
  const { table, key, path } = directTools(target);
  if (target.options.includes(DIRECT_TOOLS) && !callsToolsDirectly(target)) {
    const message = `${path} has your own ${[...table, key].join('.')}, which tersel keeps. Add "functions" to it.`;
    found.push({ level: 'warn', message, fix: editCommand(path) });
  }
  const waiting = awaitingApproval(target.root, keysInConfig(target.root));
  if (waiting.length === 0) return found;
  const message = `Codex skips hooks that await your approval: ${waiting.join(', ')}`;
  return [...found, { level: 'fail', message, fix: 'codex  # then approve them at "Hooks need review"' }];
}
