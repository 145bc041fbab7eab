import { join } from 'node:path';
import { type SlashCommand, UNANSWERED } from '../../rules/commands.ts';
import { commandFiles, jsonFile, ruleFile } from '../artifacts.ts';
import type { OwnFile, Target } from '../types.ts';
import { TOOL_MATCHER } from './tools.ts';

/** The hook sees a command only after Gemini CLI has filled it in, so the text starts with the command itself. */
function commandText({ name, description }: SlashCommand): string {
  const prompt = `/tersel:${name} {{args}}\n${UNANSWERED}`;
  return `description = ${JSON.stringify(description)}\nprompt = ${JSON.stringify(prompt)}\n`;
}

/** The extension in the target's root, with the rules in `contextFileName` and hooks that run `command`. */
export function extensionFiles(target: Target, contextFileName: string, command: string): OwnFile[] {
  const { root, version } = target;
  const hooks = [{ name: 'tersel', type: 'command', command, timeout: 20_000 }];
  const events = { SessionStart: [{ hooks }], BeforeAgent: [{ hooks }], AfterTool: [{ matcher: TOOL_MATCHER, hooks }] };
  return [
    jsonFile(join(root, 'gemini-extension.json'), { name: 'tersel', version, contextFileName }),
    ruleFile(target, contextFileName),
    jsonFile(join(root, 'hooks/hooks.json'), { hooks: events }),
    ...commandFiles((name) => join(root, 'commands', `${name}.toml`), commandText),
  ];
}

export function geminiNative(target: Target): OwnFile[] {
  // One line for sh and for Windows PowerShell, which has no "||". A missing Node must not block the prompt.
  return extensionFiles(target, 'dist/rules.md', 'node "${extensionPath}/dist/hook-gemini.js"; exit 0');
}
