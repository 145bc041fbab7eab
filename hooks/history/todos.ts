import { asFields, asRows, asText, type Numbered } from './model.ts';
import { clip } from './text.ts';

export interface Todo {
  index: number;
  text: string;
  open: boolean;
}

const isOpen = (status: unknown): boolean => !/^(?:completed|done|cancell?ed|deleted)$/.test(asText(status));

/** Most tools send the whole list each time. Some create and update one numbered task a call. */
export function trackTodos(todos: Map<string, Todo>, [index, entry]: Numbered): void {
  const input = asFields(entry.input);
  const tool = asText(entry.tool).toLowerCase();
  const list = input.todos ?? input.plan;
  if (/todo|plan/.test(tool) && (Array.isArray(list) || typeof input.todos === 'string')) {
    const boxes = [...asText(list).matchAll(/^[ \t]{0,8}[-*] \[(.)\] (.+)$/gm)];
    const ticked = boxes.map(([, mark, content]) => ({ content, status: /x/i.test(mark ?? '') ? 'done' : '' }));
    if (input.merge !== true) todos.clear();
    for (const [at, item] of asRows(Array.isArray(list) ? list : ticked).entries()) {
      const key = asText(item.id) || `item ${at}`;
      const text = clip(asText(item.content ?? item.step ?? item.description ?? item.title), 140);
      todos.set(key, { index, text: text || (todos.get(key)?.text ?? ''), open: isOpen(item.status) });
    }
  } else if (tool === 'taskcreate') {
    const id = /#(\d+)/.exec(asText(entry.output))?.[1] ?? String(todos.size + 1);
    todos.set(id, { index, text: clip(asText(input.subject), 140), open: true });
  } else if (tool === 'taskupdate' && input.status !== undefined) {
    const todo = todos.get(typeof input.taskId === 'number' ? String(input.taskId) : asText(input.taskId));
    if (todo) todo.open = isOpen(input.status);
  }
}
