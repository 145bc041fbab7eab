import { join } from 'node:path';
import { RULES_TITLE } from '../../rules/text.ts';
import {
  allText,
  CHARS_PER_TOKEN,
  type Model,
  type Move,
  type Reply,
  startModel,
} from '../../scripts/testing/rig/model.ts';
import { anthropic } from '../../scripts/testing/rig/protocols/anthropic.ts';
import { SUITES } from './suites/index.ts';
import { loadSolutions } from './suites/solutions.ts';

/** Whether to answer a task rightly. It may throw, which the client sees as an API error. */
export type Script = (task: string, hasProductRules: boolean, context: string) => boolean;

const RUN_TESTS: Move = { tool: 'Bash', input: { command: 'node --test' } };

/** A loopback model for testing the suites. It recognises each task and plays its right or its wrong solution. */
export function startScriptedModel(script: Script): Promise<Model> {
  const all = [...SUITES.values()].flatMap((load) => load());
  const tasks = all.flatMap((task) => task.steps ?? task);
  const solutions = loadSolutions();
  const answer = (body: unknown, url: string): Reply => {
    const { text = '' } = anthropic.read(url, body) ?? {};
    const [task] = tasks
      .filter(({ prompt }) => text.includes(prompt))
      .sort((a, b) => text.lastIndexOf(b.prompt) - text.lastIndexOf(a.prompt));
    if (!task) throw new Error('the request holds no known prompt');
    const right = script(task.id, text.includes(RULES_TITLE), text);
    const { files = {}, reply = 'A scripted reply.' } = solutions.get(task.id)?.[right ? 'right' : 'wrong'] ?? {};
    const pathOf = (name: string): string => join(task.folder ?? '', name);
    const edits = Object.entries(files).flatMap(([name, content]): Move[] => [
      { tool: 'Read', input: { file_path: pathOf(name) } },
      { tool: 'Write', input: { file_path: pathOf(name), content } },
    ]);
    const first = task.folder ? { tool: 'Read', input: { file_path: pathOf('SUPPORT.md') } } : RUN_TESTS;
    const { messages } = body as { messages: unknown[] };
    const turn = messages.slice(messages.findLastIndex((message) => allText(message).includes(task.prompt)));
    const { results = [] } = anthropic.read(url, { messages: turn }) ?? {};
    const move = (task.files ? [first, ...edits] : [])[results.length] ?? reply;
    // A carry depends on the size of the context, so a conversation's steps report theirs.
    const tokens = all.includes(task) ? undefined : Math.round(text.length / CHARS_PER_TOKEN);
    return anthropic.answer(move, body, url, tokens);
  };
  return startModel({ ...anthropic, answer: (_, body, url) => answer(body, url) }, []);
}
