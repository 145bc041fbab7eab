import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { type Call, type Model, type ModelRequest, type Protocol, type Step, startModel } from './model.ts';
import type { Sandbox } from './sandbox.ts';

export interface Opening {
  /** Go on with the latest conversation. */
  resume?: boolean;
  args?: string[];
  env?: Record<string, string>;
  /** A command that the client is started through. */
  through?: string[];
}

/** How a person uses one real client. */
export interface Interactive {
  /** Also writes what the client needs to start without a question. */
  launch(sandbox: Sandbox, url: string, opening: Opening): { argv: string[]; env: Record<string, string> };
  /** The screen matches this while the client waits for a prompt. */
  isReady(screen: string): boolean;
  /** What the person types to leave. */
  exit: string;
  /** For a client that takes an Enter soon after a key for a new line, even once the text is on the screen. */
  enterDelayMs?: number;
  /** Undoes the last turn, and leaves the prompt empty. */
  rewind(terminal: Terminal): Promise<void>;
  edit(path: string, before: string, after: string): Call;
}

/** Enough to hold a conversation in a terminal. */
export interface TerminalDriver {
  protocol: Protocol;
  interactive?: Pick<Interactive, 'launch' | 'isReady' | 'exit' | 'enterDelayMs'>;
}

/** A real client under tmux, with a model that reports each request at about its real size. */
export interface Terminal {
  model: Model;
  /** What is visible now, or with `all` the scrollback too. */
  screen(all?: boolean): string;
  /** Keys by their names in tmux. */
  press(...keys: string[]): void;
  /** Types a line and sends it. */
  type(text: string): Promise<void>;
  /** Waits for a condition, or for the screen to show something. If it never does, the error has the screen. */
  until(condition: string | RegExp | (() => unknown)): Promise<void>;
  /** Types a prompt, waits for the end of its turn, and gives the main requests that it made. */
  ask(prompt: string, steps?: Step[]): Promise<ModelRequest[]>;
  leave(): Promise<void>;
}

const PATIENCE_MS = 90_000;
const POLL_MS = 100;
let opened = 0;

/** Call it inside a test: the client is ended with that test. */
export async function openTerminal(
  { protocol, interactive }: TerminalDriver,
  sandbox: Sandbox,
  opening: Opening = {},
): Promise<Terminal> {
  if (!interactive) throw new Error('this driver does not say how its client is used in a terminal');
  const model = await startModel(protocol, [], { measures: true });
  const { argv, env } = interactive.launch(sandbox, model.url, opening);
  // A server of its own, so that ending it ends nothing else.
  const server = ['tmux', '-u', '-f', '/dev/null', '-S', join(sandbox.root, `tmux-${opened++}`)];
  const tmux = (...args: string[]) => sandbox.run([...server, ...args], { env: { ...env, ...opening.env } });
  const { status, stdout, stderr } = tmux(
    'new-session',
    '-dP',
    '-F',
    '#{pane_pid}',
    '-x',
    '180',
    '-y',
    '50',
    'env',
    ...(opening.through ?? []),
    ...argv,
  );
  onTestFinished(() => {
    // Given time to leave, the client would write to a sandbox that is being removed.
    if (tmux('has-session').status === 0) process.kill(Number(stdout), 'SIGKILL');
    tmux('kill-server');
    model.close();
  });
  if (status !== 0) throw new Error(`tmux did not start. Is it installed? ${stderr ?? ''}`);

  const screen: Terminal['screen'] = (all) => tmux('capture-pane', '-p', '-J', ...(all ? ['-S', '-'] : [])).stdout;
  const press: Terminal['press'] = (...keys) => void tmux('send-keys', ...keys);
  const until: Terminal['until'] = async (condition) => {
    const holds = (): unknown => {
      if (typeof condition === 'function') return condition();
      return typeof condition === 'string' ? screen().includes(condition) : condition.test(screen());
    };
    for (const deadline = Date.now() + PATIENCE_MS; !holds(); await sleep(POLL_MS)) {
      if (Date.now() > deadline) throw new Error(`waited in vain for ${condition}. The screen has:\n${screen()}`);
    }
  };
  const type: Terminal['type'] = async (text) => {
    const shown = (): number => screen().split(text).length;
    const before = shown();
    press('-l', text);
    // An Enter that arrives with the text is taken for a part of a paste.
    await until(() => shown() > before);
    await sleep(interactive.enterDelayMs ?? 0);
    press('Enter');
  };
  const ask: Terminal['ask'] = async (prompt, steps = ['done']) => {
    const from = model.requests.length;
    model.script.push(...steps);
    await type(prompt);
    const last = steps.at(-1);
    // Each step has its own deadline, since a long turn on a busy machine outlasts a single one.
    for (let left = model.script.length; left > 0; left = model.script.length) {
      await until(() => model.script.length < left);
    }
    if (typeof last === 'string') await until(last);
    await until(() => interactive.isReady(screen()));
    return model.requests.slice(from).filter(({ main }) => main);
  };
  const leave = async (): Promise<void> => {
    await type(interactive.exit);
    await until(() => tmux('has-session').status !== 0);
  };
  await until(() => interactive.isReady(screen()));
  return { model, screen, press, type, until, ask, leave };
}
