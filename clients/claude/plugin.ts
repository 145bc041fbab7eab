import { join } from 'node:path';
import { type SlashCommand, UNANSWERED } from '../../rules/commands.ts';
import { withFrontMatter } from '../../rules/render.ts';
import { commandFiles, jsonFile, ownFile } from '../artifacts.ts';
import type { OwnFile, Target } from '../types.ts';
import { TOOL_MATCHER } from './shapes.ts';

export const MANIFEST = {
  name: 'tersel',
  description: 'Terse rules and smaller tool output',
  author: { name: 'tersel' },
};

/** The plugin in `root`. `moduleCommand` is the hook's command as an expression, in which `root` is that folder. */
export function pluginFiles({ root, version, hook, asset }: Target, moduleCommand: string): OwnFile[] {
  const [command, ...args] = hook;
  // Exec form: no shell, so nothing to quote.
  const hooks = [{ type: 'command', command, args, timeout: 20 }];
  const events = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PreCompact'].map((name) => [name, [{ hooks }]]);
  // Reading an original back is booked as a cost. Other reads start no process.
  const reread = { matcher: 'Read', hooks: [{ ...hooks[0], if: 'Read(//**/tool-results/tersel/*.txt)' }] };
  return [
    jsonFile(join(root, '.claude-plugin/plugin.json'), { ...MANIFEST, version }),
    ownFile(join(root, 'hooks/module.js'), asset('claude-module.js')),
    ownFile(join(root, 'hooks/module-command.js'), `export const hookCommand = (root) => ${moduleCommand};\n`),
    jsonFile(join(root, 'hooks/hooks.json'), {
      modules: ['./module.js'],
      hooks: { ...Object.fromEntries(events), PostToolUse: [{ matcher: TOOL_MATCHER, hooks }, reread] },
    }),
  ];
}

export function commandsIn(root: string): OwnFile[] {
  const text = ({ description, hint }: SlashCommand): string =>
    withFrontMatter({ description, 'argument-hint': hint, 'disable-model-invocation': true }, `${UNANSWERED}\n`);
  return commandFiles((name) => join(root, 'commands', `${name}.md`), text);
}
