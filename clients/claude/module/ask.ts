import { type Channel, makeResident, RESIDENT } from '../../shared/runtime/resident-protocol.ts';
import type { Engine, ModuleAnswers } from './api.ts';
import { hookCommand } from './module-command.ts';
import { run } from './state.ts';

const USUAL_TIMEOUT_MS = 8000;
/** These are rare and may take seconds. Each gets a process of its own, so that it holds up no other event. */
const SLOW_EVENTS: (keyof ModuleAnswers)[] = ['tersel.command', 'tersel.carry', 'tersel.undo'];
/** The client sends a running process at most 4 MiB at once. */
const MAX_RESIDENT_CHARS = 2 ** 20;

const resident = makeResident(USUAL_TIMEOUT_MS);

async function openChannel($: Engine): Promise<Channel> {
  const { token } = await $.process.open({ argv: [...hookCommand($.plugin.root), RESIDENT] });
  return {
    send: (text) => $.process.send({ token, text }),
    read: async () => {
      const { exit, stream, text } = await $.process.read({ token });
      if (exit) return undefined;
      return stream === 'stdout' ? text : '';
    },
    close: () => void $.process.close({ token }).catch(() => {}),
  };
}

async function describeSession($: Engine): Promise<object> {
  return {
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    transcript_path: (await $.session.info()).transcriptPath,
    guarded: !run.hearsScriptEvents || run.wasPassedOver,
  };
}

/** Sends an event of the module's to the hook program. The client does not count this time against the hook. */
export async function ask<Name extends keyof ModuleAnswers>(
  $: Engine,
  name: Name,
  fields: object,
  timeoutMs = USUAL_TIMEOUT_MS,
): Promise<ModuleAnswers[Name] | undefined> {
  try {
    // The input of a script has these already.
    const session = 'session_id' in fields ? {} : await describeSession($);
    const stdin = JSON.stringify({ ...session, ...fields, hook_event_name: name });
    if (!SLOW_EVENTS.includes(name) && stdin.length <= MAX_RESIDENT_CHARS) {
      const answer = resident.ask({ open: () => openChannel($), after: (ms, then) => $.clock.after(ms, then) }, stdin);
      return JSON.parse(await answer);
    }
    const { stdout } = await $.process.run(hookCommand($.plugin.root), { stdin, timeoutMs });
    return JSON.parse(stdout || '{}');
  } catch {
    // Without an answer, the results, the history and the tools stay as they are.
    return undefined;
  }
}

/** The client puts the plugin's name before a text. */
export const withoutName = (text: string): string => text.replace(/^tersel:? (?:is )?/, '');
