import { join, resolve } from 'node:path';
import { type Machine, xdgFolder } from '../../../hooks/platform/machine.ts';
import { COMMANDS, UNANSWERED } from '../../../rules/commands.ts';
import { PROMPT_COMMANDS } from '../../../rules/prompts.ts';
import { type FrontMatter, withFrontMatter } from '../../../rules/render.ts';
import type { Block, OwnFile, Target } from '../../types.ts';

export function typedPath({ home, cwd }: Machine, path: string): string {
  const expanded = path.replace(/^~(?=$|[\\/])/, () => home);
  return resolve(cwd, expanded);
}

/** A client's folder: where its own variable says, or else under the user's home. */
export function homeFolder(variable: string, ...fallback: string[]): (machine: Machine) => string {
  return (machine) => {
    const given = machine.env[variable];
    return given ? typedPath(machine, given) : join(machine.home, ...fallback);
  };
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

/** A command as a client's file has it. */
export interface CommandFile {
  name: string;
  description: string;
  hint?: string;
  body: string;
}

/** Stands for the arguments in a client that only adds them after the text. */
const AS_TYPED = 'what the user typed after the command';

type Place = (name: string) => string;

/** One file for each command that goes to the model. `placeholder` is the client's own for the arguments. */
export function promptFiles(path: Place, text: (command: CommandFile) => string, placeholder = AS_TYPED): OwnFile[] {
  return PROMPT_COMMANDS.map(({ body, ...command }) => ({
    ...ownFile(path(command.name), text({ ...command, body: `${body(placeholder)}\n` })),
    ifTaken: `${command.name} stays your own command.`,
  }));
}

/** One file for each slash command. Where the user has a file of that name, theirs stays. */
export function commandFiles(path: Place, text: (command: CommandFile) => string, placeholder?: string): OwnFile[] {
  const answered = COMMANDS.map(({ ifTaken, ...command }) => ({
    ...ownFile(path(command.name), text({ ...command, body: `${UNANSWERED}\n` })),
    ifTaken,
  }));
  return [...answered, ...promptFiles(path, text, placeholder)];
}

/** A skill that only the user can call. */
export function skillText({ name, description, body }: CommandFile): string {
  return withFrontMatter({ name, description, 'disable-model-invocation': true }, body);
}

/** A Markdown command, as Claude Code and Pi read it. */
export function commandText({ description, hint, body }: CommandFile): string {
  return withFrontMatter(
    { description, ...(hint && { 'argument-hint': hint }), 'disable-model-invocation': true },
    body,
  );
}

/** `tersel mcp`, started as the hook is, so that it needs nothing on the PATH and knows its client. */
export function mcpServer({ hook: [command, ...args] }: Target): { command: string; args: string[] } {
  return { command, args: [...args, 'mcp'] };
}

/** A plugin's bundle with the command that starts the program. One file, since a dangling import can stop a client. */
export function pluginFile({ asset, hook }: Target, name: string, path: string): OwnFile {
  return ownFile(path, `const HOOK_COMMAND = ${JSON.stringify(hook)};\n${asset(name)}`);
}
