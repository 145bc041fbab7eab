import { asFields, asText } from '../../values.ts';
import type { Entry, Numbered } from '../model.ts';
import { clip, subjectOf } from '../text.ts';

/** Follows the commands and agents that run in the background. */

export interface RunningTask {
  /** The record that started it. */
  index: number;
  id: string;
  call: Entry;
  outputFile: string;
}

const SUBJECT_CHARS = 1000;

/** Returns the task that this record tells the end of, if there is one. */
export function trackTasks(tasks: Map<string, RunningTask>, [index, entry]: Numbered): RunningTask | undefined {
  const task = asFields(entry.task);
  const id = asText(task.id);
  const known = tasks.get(id);
  if (task.status !== 'running') return tasks.delete(id) ? known : undefined;
  if (id && !known) tasks.set(id, { index, id, call: entry, outputFile: asText(task.outputFile) });
  return undefined;
}

export function describeTask({ id, call, outputFile }: RunningTask): string {
  const subject = call.command ? `$ ${subjectOf(call)}` : `${asText(call.tool)} ${subjectOf(call)}`;
  return `id ${id}, ${clip(subject, SUBJECT_CHARS)}${outputFile && `, output in ${outputFile}`}`;
}
