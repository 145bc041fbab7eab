import { join, resolve } from 'node:path';
import { type Machine, xdgFolder } from '../hooks/state/machine.ts';
import { COMMANDS, type SlashCommand, UNANSWERED } from '../rules/commands.ts';
import { type FrontMatter, withFrontMatter } from '../rules/render.ts';
import type { Block, OwnFile, Target } from './types.ts';

/** A client's folder: where its own variable says, or else under the user's home. */
export function homeFolder(variable: string, ...fallback: string[]): (machine: Machine) => string {
  return ({ env, home, cwd }) =>
    env[variable]
      ? resolve(
          cwd,
          env[variable].replace(/^~(?=$|[\\/])/, () => home),
        )
      : join(home, ...fallback);
}

/** A folder in the XDG configuration folder, or on Windows at `windows` in APPDATA where a client moves there. */
export function configFolder(name: string, windows?: string): (machine: Machine) => string {
  return (machine) =>
    windows && machine.platform === 'win32' && machine.env.APPDATA
      ? join(machine.env.APPDATA, windows)
      : join(xdgFolder(machine, 'config'), name);
}

export function ownFile(path: string, content: string): OwnFile {
  return { kind: 'file', path, content };
}

export function jsonFile(path: string, value: object): OwnFile {
  return ownFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function ruleBlock({ root, rules }: Target, name: string): Block {
  return { kind: 'block', path: join(root, name), content: rules };
}

export function ruleFile({ root, rules }: Target, name: string, frontMatter: FrontMatter = {}): OwnFile {
  return ownFile(join(root, name), withFrontMatter(frontMatter, rules));
}

/** One file for each slash command. Where the user has a file of that name, theirs stays. */
export function commandFiles(path: (name: string) => string, text: (command: SlashCommand) => string): OwnFile[] {
  return COMMANDS.map((command) => ({ ...ownFile(path(command.name), text(command)), ifTaken: command.ifTaken }));
}

/** A skill that only the user can call. */
export function skillText(
  { name, description }: { name: string; description: string },
  body = `${UNANSWERED}\n`,
): string {
  return withFrontMatter({ name, description, 'disable-model-invocation': true }, body);
}

/** A plugin's bundle with the command that starts the program. One file, since a dangling import can stop a client. */
export function pluginFile({ asset, hook }: Target, name: string, path: string): OwnFile {
  return ownFile(path, `const HOOK_COMMAND = ${JSON.stringify(hook)};\n${asset(name)}`);
}
