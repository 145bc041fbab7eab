import type { Entry, Task } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asText } from '../../hooks/values.ts';
import { commandIn, finishCall } from '../shared/transcripts/calls.ts';
import { taskRecord } from '../shared/transcripts/given.ts';
import { contentText, parsedIfJson } from '../shared/transcripts/reader.ts';

/** Works out what a call ran. A script hides its commands, and a slow command ends in a later call that polls it. */

/** The commands that are still running, by `session <id>` for a process and by `cell <id>` for a script. */
export type Running = Map<string, string>;

const SCRIPT_COMMAND = /\bcmd["']?\s{0,9}:\s{0,99}(["'`])((?:(?!\1)[^\\]|\\[\s\S]){0,20000})\1/g;
const SESSION_FIELD = /\bsession_id["']?: ?(\d+)/g;
const STILL_RUNNING = /(?:^Process running with session ID |"session_id": ?)(\d+)/gm;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

const matchesOf = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1] ?? '');

/** Older versions log no event for a script's commands, so they are read from its source. */
function commandsInScript(source: string, running: Running): string[] {
  const literals = [...source.matchAll(SCRIPT_COMMAND)].map(([, , literal = '']) => literal);
  const started = literals.map((literal) => literal.replace(/\\([\s\S])/g, (_, char) => ESCAPES[char] ?? char));
  return [...started, ...matchesOf(source, SESSION_FIELD).flatMap((id) => running.get(`session ${id}`) ?? [])];
}

function patchIn(events: Row[]): string {
  const applied = events.filter(({ type, status, success }) =>
    type === 'FileChange'
      ? status !== 'failed' && status !== 'declined'
      : type === 'patch_apply_end' && success !== false,
  );
  const files = new Set(applied.flatMap(({ changes }) => Object.keys(asFields(changes))));
  return [...files].map((file) => `*** Update File: ${file}`).join('\n');
}

/** In code mode the model sees one script's result. The events since the call say what that script ran and changed. */
function finishScript(call: Entry, output: string, events: Row[], running: Running): Entry {
  const fields = asFields(call.input);
  const executed = events.filter(({ type }) => type === 'CommandExecution');
  const commands = executed.length > 0 ? executed.map(commandIn) : commandsInScript(asText(fields.input), running);
  const command = commands.join('\n') || running.get(`cell ${asText(fields.cell_id)}`);
  const patch = patchIn(events);
  const input = { ...fields, ...(patch && { patch }) };
  const isError = output.startsWith('Script failed');
  if (!command) return finishCall({ ...call, input, kind: patch ? 'edit' : 'other' }, { output });
  const cell = /^Script running with cell ID (\S+)/.exec(output)?.[1];
  if (cell) running.set(`cell ${cell}`, command);
  for (const id of matchesOf(output, SESSION_FIELD)) running.set(`session ${id}`, command);
  const codes =
    executed.length > 0
      ? executed.map((item) => item.exit_code)
      : matchesOf(output, /"exit_code": ?(-?\d+)/g).map(Number);
  return finishCall(
    { ...call, input, kind: 'shell', command },
    { output, isError, exitCode: codes.find(Boolean) ?? codes.at(-1) },
  );
}

export function finish(call: Entry, result: unknown, events: Row[], running: Running): Entry {
  const output = contentText(result) || contentText(asFields(result).content);
  const { cell_id: cell, session_id: polled } = asFields(call.input);
  if (call.tool === 'exec' || cell !== undefined) return finishScript(call, output, events, running);
  const [header = ''] = output.slice(0, 300).split('\nOutput:');
  const command = call.command || running.get(`session ${typeof polled === 'number' ? polled : asText(polled)}`);
  const session = /^Process running with session ID (\d+)$/m.exec(header)?.[1];
  if (session && command) running.set(`session ${session}`, command);
  const stated = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(header)?.[1];
  const exitCode = stated ?? asFields(asFields(parsedIfJson(output)).metadata).exit_code;
  const isError =
    call.kind === 'edit' && (/^apply_patch verification failed/.test(output) || Number(exitCode ?? 0) !== 0);
  return finishCall({ ...call, ...(command && { command }) }, { output, isError, exitCode });
}

/** `sessions` holds the processes that have outlasted a call, and whose end has not been seen. */
export function withTasks(call: Entry, sessions: Set<string>, running: Running): Entry[] {
  const { input: script, session_id: polled = '' } = asFields(call.input);
  const [header = ''] = asText(call.output).split('\nOutput:', 1);
  const alive = matchesOf(call.tool === 'exec' || call.tool === 'wait' ? asText(call.output) : header, STILL_RUNNING);
  const started = [...new Set(alive)].filter((id) => !sessions.has(id) && running.has(`session ${id}`));
  // A script that polls may outlast its own call, and then ends in a call that waits for it.
  const awaited = [...sessions].filter((id) => call.tool === 'wait' && running.get(`session ${id}`) === call.command);
  const named = [String(polled), ...matchesOf(asText(script), SESSION_FIELD), ...awaited];
  const asked = header.startsWith('Script running') ? [] : named;
  const ended = asked.filter((id) => !alive.includes(id) && sessions.delete(id));
  for (const id of started) sessions.add(id);
  const news: Task[] = [
    ...started.map((id) => ({ id, status: 'running' })),
    ...ended.map((id) => ({ id, status: 'ended' })),
  ];
  const [task, ...more] = news;
  return [task ? { ...call, task } : call, ...more.map((one) => taskRecord(one, call.command))];
}

/** Newer versions log the end of a process when it comes, whether the model polls it or not. */
export function readExit({ process_id, status, exit_code: exitCode }: Row, sessions: Set<string>): Entry[] {
  const task = { id: asText(process_id), status: asText(status), ...(typeof exitCode === 'number' && { exitCode }) };
  return sessions.delete(task.id) ? [taskRecord(task)] : [];
}
