import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished, vi } from 'vitest';
import type { Turn } from './driver.ts';
import { claudeDriver, KEY } from './drivers/claude.ts';
import { type Model, type ModelRequest, type Step, startModel } from './model.ts';
import type { Sandbox } from './sandbox.ts';

/** Claude Code as its desktop app drives it: one process, with a line of JSON for each prompt and each event. */
export interface Stream {
  model: Model;
  /** The text of each result, and each line that a module has shown. */
  results: string[];
  shown: string[];
  /** Sends a prompt of one or more blocks, waits for so many results, and returns the requests made meanwhile. */
  ask(prompt: string | string[], steps?: Step[], count?: number): Promise<ModelRequest[]>;
  leave(): Promise<unknown>;
}

const FORMATS = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];

export async function openStream(sandbox: Sandbox, turn: Turn = {}): Promise<Stream> {
  const model = await startModel(claudeDriver.protocol, [], { measures: true });
  // The editor's entry point uses a key only once it has been approved, as the terminal does.
  sandbox.write('.claude.json', JSON.stringify({ customApiKeyResponses: { approved: [KEY], rejected: [] } }));
  const { argv, env } = claudeDriver.launch(sandbox, model.url, { ...turn, prompt: '', args: FORMATS });
  const [program = '', ...args] = [...(turn.through ?? []), ...argv.filter(Boolean)];
  const child = spawn(program, args, {
    cwd: sandbox.project,
    env: { ...sandbox.env, ...env, CLAUDE_CODE_ENTRYPOINT: 'claude-desktop', ...turn.env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    model.close();
    await closed;
  });
  const results: string[] = [];
  const shown: string[] = [];
  createInterface(child.stdout).on('line', (line) => {
    const { type, subtype, result, text } = JSON.parse(line);
    if (type === 'result') results.push(result);
    if (subtype === 'ui_log') shown.push(text);
  });
  return {
    model,
    results,
    shown,
    async ask(prompt, steps = [], count = 1) {
      const first = model.requests.length;
      const wanted = results.length + count;
      const content = [prompt].flat().map((text) => ({ type: 'text', text }));
      model.script.push(...steps);
      child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
      await vi.waitUntil(() => results.length >= wanted, { timeout: 90_000 });
      return model.requests.slice(first);
    },
    leave() {
      child.stdin.end();
      return closed;
    },
  };
}
