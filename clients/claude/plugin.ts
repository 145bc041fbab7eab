import { join } from 'node:path';
import { budgetOf } from '../../hooks/levers/rules/budgets.ts';
import { lastingSettings } from '../../hooks/settings/load.ts';
import { commandFiles, commandText, jsonFile, mcpServer, ownFile } from '../shared/install/artifacts.ts';
import { RESULT_HOOK } from '../shared/runtime/resident-protocol.ts';
import { toolMatcher } from '../shared/tools.ts';
import type { OwnFile, Target } from '../types.ts';
import { isHeardOf, TOOLS } from './tools.ts';

const MANIFEST = {
  name: 'tersel',
  description: 'Terse rules and smaller tool output',
  author: { name: 'tersel' },
};

const EVENTS = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PreCompact', 'SessionEnd'];
const PACKING_EVENTS = ['UserPromptSubmit', 'PreCompact'];

/** A hook before a tool costs a process for each call, so it is there only for a budget that the user has set. */
function budgetedTools({ machine }: Target): string[] {
  const settings = lastingSettings(machine);
  const tools = Object.entries(TOOLS.builtIn);
  return tools.filter(([, { kind, budget }]) => budget && budgetOf(settings, kind) > 0).map(([name]) => name);
}

/** The plugin in `root`. `moduleCommand` is the hook's command as an expression, in which `root` is that folder. */
export function pluginFiles(target: Target, moduleCommand: string): OwnFile[] {
  const { root, version, hook, asset } = target;
  const [command, ...args] = hook;
  // Exec form: no shell, so nothing to quote.
  const hooks = [{ type: 'command', command, args, timeout: 20 }];
  // These two may pack a whole transcript: before a compaction, and for a `/carry` that no module has answered.
  const packing = [{ ...hooks[0], timeout: 60 }];
  const events = EVENTS.map((name) => [name, [{ hooks: PACKING_EVENTS.includes(name) ? packing : hooks }]]);
  const afterTool = { ...hooks[0], args: [...args, RESULT_HOOK] };
  // Reading an original back is counted as a cost. Other reads start no process.
  const reread = { matcher: 'Read', hooks: [{ ...afterTool, if: 'Read(//**/tool-results/tersel/*.txt)' }] };
  const results = { matcher: toolMatcher(TOOLS, isHeardOf), hooks: [afterTool] };
  const budgeted = budgetedTools(target);
  return [
    jsonFile(join(root, '.claude-plugin/plugin.json'), { ...MANIFEST, version }),
    jsonFile(join(root, '.mcp.json'), { mcpServers: { tersel: mcpServer(target) } }),
    ownFile(join(root, 'hooks/module.js'), asset('claude-module.js')),
    ownFile(join(root, 'hooks/module-command.js'), `export const hookCommand = (root) => ${moduleCommand};\n`),
    jsonFile(join(root, 'hooks/hooks.json'), {
      modules: ['./module.js'],
      hooks: {
        ...Object.fromEntries(events),
        ...(budgeted.length > 0 && { PreToolUse: [{ matcher: `^(${budgeted.join('|')})$`, hooks }] }),
        PostToolUse: [results, reread],
        PostToolUseFailure: [results],
      },
    }),
  ];
}

export function commandsIn(root: string): OwnFile[] {
  return commandFiles((name) => join(root, 'commands', `${name}.md`), commandText, '$ARGUMENTS');
}

/** The plugin is `dist`, because Gemini CLI wants `hooks/hooks.json` at the package's root for its own events. */
export function claudeNative(target: Target): OwnFile[] {
  const root = join(target.root, 'dist');
  const { name, description, author } = MANIFEST;
  const marketplace = { name, description, owner: author, plugins: [{ name, description, source: './dist' }] };
  const plugin: Target = { ...target, root, hook: ['node', '${CLAUDE_PLUGIN_ROOT}/hook-claude.js'] };
  return [
    jsonFile(join(target.root, '.claude-plugin/marketplace.json'), marketplace),
    ...pluginFiles(plugin, "['node', root + '/hook-claude.js']"),
    ...commandsIn(root),
  ];
}
