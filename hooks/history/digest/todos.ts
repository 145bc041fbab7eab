import { asFields, asRows, asText } from '../../values.ts';
import { type Entry, hasFailed } from '../model.ts';
import { clip } from '../text.ts';

export interface Todo {
  /** Absent where the client's list has no ids. */
  id?: string;
  text: string;
  /** In the client's own word. */
  status: string;
  isOpen: boolean;
}

const TEXT_CHARS = 1000;
const CLOSED = /^(?:completed|done|cancell?ed|deleted)$/;
const BOX = /^[ \t]{0,8}[-*] \[(.)\] (.+)$/gm;
const LISTED_TASK = /^#(\w+) \[(\w+)\] (.+)$/gm;

const idOf = (value: unknown): string => (typeof value === 'number' ? String(value) : asText(value));

/** What an update leaves out stays as it was. */
function update(todos: Map<string, Todo>, key: string, id: string, text: unknown, status: unknown): void {
  const known = todos.get(key);
  const now = asText(status) || (known?.status ?? 'pending');
  const words = clip(asText(text), TEXT_CHARS) || (known?.text ?? '');
  todos.set(key, { id: id || undefined, text: words, status: now, isOpen: !CLOSED.test(now) });
}

function replaceList(todos: Map<string, Todo>, list: unknown, merges: boolean): void {
  const boxes = [...asText(list).matchAll(BOX)];
  const ticked = boxes.map(([, mark, content]) => ({ content, status: /x/i.test(mark ?? '') ? 'done' : '' }));
  if (!merges) todos.clear();
  for (const [at, item] of asRows(Array.isArray(list) ? list : ticked).entries()) {
    const id = idOf(item.id);
    update(todos, id || `item ${at}`, id, item.content ?? item.step ?? item.description ?? item.title, item.status);
  }
}

/** Most tools send the whole list each time. Some create and update one numbered task a call. */
export function trackTodos(todos: Map<string, Todo>, entry: Entry): void {
  if (hasFailed(entry)) return;
  const input = asFields(entry.input);
  const output = asText(entry.output);
  const tool = asText(entry.tool).toLowerCase();
  const list = input.todos ?? input.plan;
  if (/todo|plan|^sql$/.test(tool) && (Array.isArray(list) || typeof input.todos === 'string')) {
    replaceList(todos, list, input.merge === true);
  } else if (tool === 'taskcreate') {
    const id = /#(\w+)/.exec(output)?.[1] ?? '';
    update(todos, id || `item ${todos.size}`, id, input.subject, 'pending');
  } else if (tool === 'taskupdate') {
    const id = idOf(input.taskId);
    if (todos.has(id)) update(todos, id, id, input.subject, input.status);
  } else if (tool === 'tasklist') {
    // Another agent can change the list, so what the client prints of it outranks the calls.
    for (const [, id = '', status, text] of output.matchAll(LISTED_TASK)) update(todos, id, id, text, status);
  }
}

export function describeTodo({ id, status, text }: Todo): string {
  return `${id ? `id ${id} ` : ''}[${status}] ${text}`;
}
