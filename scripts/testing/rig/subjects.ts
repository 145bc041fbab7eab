import { converse, type Driver, installFromTarball, makeClientSandbox, type Observed, type Turn } from './driver.ts';
import { claudeDriver } from './drivers/claude.ts';
import { clineDriver } from './drivers/cline.ts';
import { codexDirectDriver, codexScriptDriver } from './drivers/codex.ts';
import { copilotDriver } from './drivers/copilot-cli.ts';
import { geminiDriver } from './drivers/gemini.ts';
import { kiloDriver } from './drivers/kilo.ts';
import { openclawDriver } from './drivers/openclaw.ts';
import { opencodeDriver } from './drivers/opencode.ts';
import { opencode2Driver } from './drivers/opencode-2.ts';
import { piDriver } from './drivers/pi.ts';
import type { Call } from './model.ts';
import { noisyLog, sourceFile } from './samples.ts';
import type { Sandbox } from './sandbox.ts';

/** A real client in the shared scenario. */
export interface Subject {
  name: string;
  id: string;
  driver: Driver;
  flags?: string[];
  /** What the user types before a command's name, if not a slash. */
  sigil?: string;
  /** How the model sees exit status 3. */
  status: RegExp;
  /** The client takes no replacement, so every result must arrive as it would without tersel. */
  passesThrough?: boolean;
  /** Repeats are off, since the client gives no sign of what is still in context. */
  noRepeats?: boolean;
  /** It takes many seconds to start, and its plugin is another client's. It is left out of the longer tests. */
  slow?: boolean;
  /** A reported request size that makes the client compact in the middle of a turn, if any does. */
  fullContext?: number;
  /** It gets no history, no budgets and none of tersel's tools. */
  basic?: boolean;
  /** Without a terminal it cannot go on with a conversation, so its own test does that in one. */
  oneTurn?: boolean;
  /** The switch takes the rules out of the system prompt, where other clients get a notice. */
  dropsRules?: boolean;
  /** Its own cut leaves only this much of the start of the sample files, and takes the middle of `huge` before the hook. */
  keptChars?: number;
}

const codex = { id: 'codex', sigil: '$', fullContext: 900_000 };

export const SUBJECTS: Subject[] = [
  { name: 'claude', id: 'claude', driver: claudeDriver, status: /^Exit code 3\n/, fullContext: 990_000 },
  { ...codex, name: 'codex in code mode', driver: codexScriptDriver, status: /exit code 3/, passesThrough: true },
  {
    ...codex,
    name: 'codex with direct tools',
    driver: codexDirectDriver,
    status: /^Process exited with code 3$/m,
    flags: ['--codex-direct-tools'],
  },
  {
    name: 'gemini',
    id: 'gemini',
    driver: geminiDriver,
    status: /\nExit Code: 3\n/,
    noRepeats: true,
    fullContext: 900_000,
  },
  { name: 'copilot-cli', id: 'copilot-cli', driver: copilotDriver, status: /exit code 3>$/, fullContext: 900_000 },
  { name: 'opencode', id: 'opencode', driver: opencodeDriver, status: /\nExit code 3$/, fullContext: 295_000 },
  {
    name: 'opencode 2',
    id: 'opencode',
    driver: opencode2Driver,
    status: /\nExited with code 3$/,
    fullContext: 295_000,
  },
  { name: 'kilo', id: 'kilo', driver: kiloDriver, slow: true, status: /\nExit code 3$/, fullContext: 295_000 },
  { name: 'pi', id: 'pi', driver: piDriver, status: /Command exited with code 3$/, fullContext: 195_000 },
  {
    name: 'cline',
    id: 'cline',
    driver: clineDriver,
    status: /^\[Command exited with code 3\]\n/,
    basic: true,
    oneTurn: true,
    keptChars: 3500,
  },
  {
    name: 'openclaw with shortening',
    id: 'openclaw',
    driver: openclawDriver,
    status: /\(Command exited with code 3\)$/,
    flags: ['--openclaw-shorten'],
    basic: true,
    dropsRules: true,
  },
];

/** All but `huge` are below every client's own cut. */
export const FILES = {
  passing: noisyLog(18_000),
  failing: noisyLog(9000, 5000),
  report: noisyLog(15_000, 10_000),
  huge: noisyLog(60_000, 20_000),
  'view.ts': sourceFile(12_000),
  'other.ts': sourceFile(11_000),
  small: 'two\nlines',
};

/** A user's home with the client set up, and a project with the sample files. */
export function prepare({ driver }: Subject): Sandbox {
  const sandbox = makeClientSandbox("Ann O'Neil");
  driver.configure(sandbox);
  sandbox.write(
    'app/print.js',
    'process.stdout.write(require("fs").readFileSync(process.argv[2]));process.exitCode=+process.argv[3]',
  );
  for (const [name, text] of Object.entries(FILES)) sandbox.write(`app/${name}`, text);
  return sandbox;
}

export function install({ id, flags = [] }: Subject, sandbox: Sandbox): void {
  installFromTarball(sandbox, ['--only', id, ...flags]);
}

/** A command that prints one of the files, and that nothing takes for a file view. */
export function print({ driver }: Subject, name: keyof typeof FILES, status = 0): Call {
  return driver.shell(`node print.js ${name} ${status}`);
}

/** Each client that gets everything, once, with its default settings. */
export const AS_THEY_COME: Subject[] = SUBJECTS.filter(({ flags, basic }) => !flags && !basic);

export interface Talk {
  box: Sandbox;
  /** A turn of a new conversation. */
  begin(turn?: Turn): Promise<Observed>;
  /** A turn of the latest one. */
  goOn(turn?: Turn): Promise<Observed>;
  /** Types one of tersel's commands there. */
  type(command: string, turn?: Turn): Promise<Observed>;
}

/** A home with tersel installed in the client, under these settings of the user's. */
export function talkTo(subject: Subject, settings?: object): Talk {
  const box = prepare(subject);
  if (settings) box.write('.config/tersel/config.json', JSON.stringify(settings));
  install(subject, box);
  const begin: Talk['begin'] = (turn) => converse(subject.driver, box, turn);
  const goOn: Talk['goOn'] = (turn) => begin({ resume: true, ...turn });
  const type: Talk['type'] = (command, turn) =>
    goOn({ prompt: (subject.sigil ?? '/') + command, mayFail: true, ...turn });
  return { box, begin, goOn, type };
}
