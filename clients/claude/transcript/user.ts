import type { Entry, Task } from '../../../hooks/history/model.ts';
import { wordsOf } from '../../../hooks/history/user-text.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { answered, attached, pasted, readFeedback, readPrompt, typed } from '../../shared/transcripts/messages.ts';
import { contentText } from '../../shared/transcripts/reader.ts';

/** Reads what stands in the user's place: messages, the answers to dialogs, and the notices of background tasks. */

const FEEDBACK =
  /^(?:The user doesn't want to proceed with this tool use|Permission for this tool use was denied)\..{0,200} user said:\n([\s\S]+)/;
/** The client stores a command in these, whoever sent it. */
const COMMAND = /^<(?:command-(?:message|name)|bash-input)>/;
const PICTURE_PATH = /^\[Image(?::| source)/;

const fieldOf = (notice: string, name: string): string | undefined =>
  new RegExp(`<${name}>([^<]{0,2000})</${name}>`).exec(notice)?.[1];

/** A notice without a status is one of a monitor's events, after which the monitor goes on. */
function taskEndedIn(notice: string): Task | undefined {
  const id = fieldOf(notice, '(?:task|agent)-id');
  const status = fieldOf(notice, 'status');
  if (!/^\s*<(?:task|agent)-notification>/.test(notice) || !id || !status) return undefined;
  const code = /exit code (\d+)\)?<\/summary>/.exec(notice)?.[1];
  return { id, status, ...(code && { exitCode: Number(code) }) };
}

/** Newer versions say in the row or the attachment who sent it. A host of the SDK sends its own events as prompts. */
function senderOf({ origin, promptSource, commandMode }: Row): 'user' | 'other' | 'unknown' {
  const { kind, name } = asFields(origin);
  if (name === 'tersel') return 'unknown';
  if ((kind ?? 'human') !== 'human' || commandMode === 'task-notification') return 'other';
  if (promptSource === 'sdk') return 'unknown';
  return kind === 'human' || promptSource === 'typed' || promptSource === 'queued' ? 'user' : 'unknown';
}

function readText(text: string, sender: Row, isAlone: boolean): Entry[] {
  const from = senderOf(sender);
  const entries = readPrompt(text);
  if (from === 'other')
    return entries.some(({ role }) => role === 'note') || entries.some(wordsOf) ? attached('agent', text) : [];
  if (sender.isMeta)
    return PICTURE_PATH.test(text) ? attached('picture', text) : entries.filter(({ role }) => role === 'note');
  // An editor sends its context in blocks of their own, beside the user's.
  const isUsers = from === 'user' && !COMMAND.test(text) && (isAlone || entries.some(wordsOf));
  return isUsers ? typed(text) : entries;
}

/** `sender` is the row or the attachment that holds the content. */
export function readMessage(content: unknown, sender: Row, midTurn = false): Entry[] {
  const blocks = typeof content === 'string' ? [{ text: content }] : asRows(content);
  const texts = blocks.map(({ text }) => asText(text)).filter(Boolean);
  const media = senderOf(sender) === 'other' || sender.isMeta ? [] : blocks.map((block: Row) => asFields(block.source));
  const entries = [
    ...texts.flatMap((text) => readText(text, sender, texts.length === 1)),
    ...media.flatMap(({ media_type, data, type }) =>
      type === 'text' ? attached('document', asText(data)) : pasted(media_type, data),
    ),
  ];
  for (const entry of entries) {
    const task = entry.source === 'agent' ? taskEndedIn(asText(entry.text)) : undefined;
    if (task) entry.task = task;
    if (midTurn) entry.midTurn = true;
  }
  return entries;
}

/** The description of a chosen option is part of what the user chose. */
function readAnswers({ questions, answers, annotations, response }: Row): Entry[] {
  const entries = Object.entries(asFields(answers)).flatMap(([question, value]) => {
    const answer = [value].flat().map(asText).join(', ');
    const options = asRows(asRows(questions).find((one) => one.question === question)?.options);
    const chosen = options.filter(({ label, description }) => description && `, ${answer}, `.includes(`, ${label}, `));
    const { notes, preview } = asFields(asFields(annotations)[question]);
    const asked = [question, ...chosen.map(({ label, description }) => `(${label}: ${description})`)].join(' ');
    return [
      ...answered(asked, [answer, asText(notes)].filter(Boolean).join('\n')),
      ...attached('chosen preview', asText(preview)),
    ];
  });
  return [
    ...entries,
    ...answered(
      asRows(questions)
        .map(({ question }) => asText(question))
        .join(' '),
      asText(response),
    ),
  ];
}

export function planNote(text: string, path: unknown, approved = false): Entry {
  return {
    role: 'note',
    source: 'plan',
    text,
    ...(asText(path) && { path: asText(path) }),
    ...(approved && { approved }),
  };
}

/** A call, and what the user gave in its dialog. `outcome` is the client's own record of the result. */
export function withDialog(call: Entry, outcome: Row): Entry[] {
  const feedback = readFeedback(call, FEEDBACK);
  // The client words this itself, around any answers that were given before the user asked to talk.
  if (call.tool === 'AskUserQuestion' && feedback[0]?.text?.startsWith('The user wants to clarify'))
    return [call, ...attached('dialog', feedback[0].text)];
  if (call.isError) return [call, ...feedback];
  if (call.tool === 'AskUserQuestion') return [call, ...readAnswers({ ...asFields(call.input), ...outcome })];
  const plan = asText(outcome.plan ?? asFields(call.input).plan);
  if (call.tool !== 'ExitPlanMode' || !plan) return [call];
  return [{ ...call, output: call.output?.replace(plan, '') }, planNote(plan, outcome.filePath, true)];
}

/** The task that a call started, stopped or found ended. */
export function taskOf({ tool, input, output = '', isError }: Entry, outcome: Row): Task | undefined {
  const named = asText(asFields(input).task_id ?? asFields(input).bash_id ?? asFields(input).shell_id);
  if (isError) return undefined;
  if (/^(?:TaskStop|KillShell|KillBash)$/.test(asText(tool))) return { id: named, status: 'stopped' };
  if (/Output$/.test(asText(tool))) return { id: named, status: fieldOf(output, 'status') ?? 'running' };
  const isLaunch = outcome.status === 'async_launched' || tool === 'Monitor';
  const stated = /^Command running in background with ID: (\w+)/.exec(output)?.[1];
  const id = asText(outcome.backgroundTaskId ?? (isLaunch ? (outcome.taskId ?? outcome.agentId) : stated));
  const outputFile =
    asText(outcome.backgroundOutputPath) || /Output is being written to: (.+?\.output)/.exec(output)?.[1];
  return id ? { id, status: 'running', ...(outputFile && { outputFile }) } : undefined;
}

/** Some versions log a message that is typed during a call only as it enters and leaves their queue. */
export interface Queue {
  waiting: string[];
  /** These have left the queue for the turn that is under way, and no row has shown them yet. */
  taken: string[];
}

/** `isOnBranch` is false within a turn that was rewound. */
export function followQueue(queue: Queue, { operation, content, reason }: Row, isOnBranch: boolean): void {
  const text = contentText(content);
  if (operation === 'enqueue') {
    if (text) queue.waiting.push(text);
    return;
  }
  // A message that starts a turn has a row of its own, which takes it off the queue here.
  if (operation === 'dequeue') return;
  // Where the client does not say which message leaves, it takes all that wait.
  const leaving = queue.waiting.filter((one) => !text || one === text);
  queue.waiting = queue.waiting.filter((one) => !leaving.includes(one));
  const reachesModel = operation === 'remove' && (reason === undefined || reason === 'absorbed_mid_turn');
  if (reachesModel && isOnBranch) queue.taken.push(...leaving);
}

/** Call it for each message that has a row or an attachment of its own. */
export function noteLogged(queue: Queue, content: unknown): void {
  const text = contentText(content);
  const isLogged = (one: string): boolean =>
    `\n${text.trim()}\n`.includes(`\n${one.trim()}\n`) || (one.startsWith('/') && COMMAND.test(text));
  queue.waiting = queue.waiting.filter((one) => !isLogged(one));
  queue.taken = queue.taken.filter((one) => !isLogged(one));
}

export function takeUnlogged(queue: Queue): Entry[] {
  return queue.taken.splice(0).flatMap((text) => readMessage(text, {}, true));
}
