import { digest } from '../files.ts';
import type { Task } from '../types.ts';

/** The repositories hold too little to fold, so each gets a list of support calls, of about 40,000 characters. */
const CALLS = 330;
const TOPICS = ['a slow export', 'a wrong total', 'a missing entry', 'a failed sign-in', 'a late reply'];
const OUTCOMES = ['explained the setting', 'sent a corrected copy', 'passed it to the developers', 'found no fault'];

/** Five digits that look arbitrary, and are the same in every run. */
const numberFor = (...key: unknown[]): number => 10_000 + (Number.parseInt(digest(key).slice(0, 8), 16) % 90_000);

function supportCalls(id: string): string {
  const lines = Array.from({ length: CALLS }, (_, at) => {
    const account = numberFor(id, at + 1);
    const story = `reported ${TOPICS[account % TOPICS.length]}. Support ${OUTCOMES[account % OUTCOMES.length]}`;
    return `- Call ${at + 1}: the customer with account ${account} ${story}, and closed the call.\n`;
  });
  return lines.join('');
}

function fixStep({ id, group, prompt, files, tests }: Task): Task {
  const opening = `Ticket ${numberFor(id)}. First read all of ${id}/SUPPORT.md with the Read tool, for background.`;
  return {
    id,
    group,
    prompt: `${opening}\n${prompt.replace('this repository', `the folder ${id}`)}`,
    folder: id,
    files: { ...files, 'SUPPORT.md': supportCalls(id) },
    tests,
  };
}

/** One asks for what the user said, and one for a line of a tool's output. */
function questionsOn({ id }: Task): Task[] {
  const call = 1 + (numberFor(id) % CALLS);
  const question = (name: string, text: string, answer: number): Task => ({
    id: `${id}-${name}`,
    group: 'questions',
    prompt: `${text}\nEnd your reply with a line of the form "ANSWER: number".`,
    answer: String(answer),
  });
  return [
    question('ticket', `Which ticket was the bug in ${id}?`, numberFor(id)),
    question('call', `Which account made support call ${call} about ${id}?`, numberFor(id, call)),
  ];
}

/** Each conversation fixes every repository, starting at another one, and ends with questions on its first two. */
export function conversations(repos: Task[]): Task[] {
  return repos.map(({ id }, first) => {
    const fixes = [...repos.slice(first), ...repos.slice(0, first)].map(fixStep);
    const files = fixes.flatMap((step) =>
      Object.entries(step.files ?? {}).map(([name, text]) => [`${step.folder}/${name}`, text]),
    );
    return {
      id: `from-${id}`,
      group: 'conversations',
      prompt: '',
      files: Object.fromEntries(files),
      steps: [...fixes, ...fixes.slice(0, 2).flatMap(questionsOn)],
    };
  });
}
