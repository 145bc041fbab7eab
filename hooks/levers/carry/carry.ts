import { NOTHING_TO_UNDO } from '../../../rules/commands.ts';
import { contextOf } from '../../billing/request.ts';
import { estimateTokens } from '../../compress/tokens.ts';
import type { LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { CarryEvent } from '../../conversation/events.ts';
import { readState, updateState } from '../../conversation/state.ts';
import { renderCarry } from '../../history/carry/text.ts';
import { renderMapWithLastExchange } from '../../history/digest/map.ts';
import { maskSecrets } from '../../history/digest/secrets.ts';
import { listSkippedLines, numbered, type Transcript } from '../../history/model.ts';
import { isForgotten } from '../../packs/folder.ts';
import { attempt, logError } from '../../platform/error-log.ts';
import { errorText } from '../../platform/files.ts';
import { leaveCarry, takeCarry } from '../../storage/handover.ts';
import type { Draft } from '../lever.ts';
import { applyCarry } from './apply.ts';
import { keepHistory } from './decide.ts';
import { bringOther, handoverLimit, withdrawOther } from './other.ts';
import { openWhole, packTranscript, provideHistoryFile, readPlanFile } from './pack.ts';

/** What takes the place of a conversation's history. */
interface Carried extends Draft {
  id: string;
  historyFile: string;
  /** The credentials that the conversation has shown. */
  secrets: Iterable<string>;
}

interface Wanted {
  automatic: boolean;
  /** Only the map and the last exchange. */
  deep: boolean;
  /** For a carry into another conversation: the most that a hook can give it. */
  maxChars?: number;
}

const NOTHING_TO_CARRY = 'tersel has nothing to carry: this conversation has no saved messages.';

const reply = (text: string): Effects => [{ type: 'reply', text }];

function describeForgotten({ id }: LiveConversation): string {
  return `you had this conversation forgotten. To store it again, run: tersel pack ${id}`;
}

function describeSkipped(transcript: Transcript, path = 'the transcript'): string | undefined {
  const lines = listSkippedLines(transcript);
  return lines ? `Line ${lines} of ${path} is damaged, and what it held is not in the carry.` : undefined;
}

/** The text is made only once the pack and the history file that it names are on disk. */
async function makeCarry(
  conversation: LiveConversation,
  { automatic, deep, maxChars }: Wanted,
): Promise<Carried | undefined> {
  const { told, isNew } = readState(conversation);
  const transcript = told && isNew ? undefined : await openWhole(conversation, { required: true });
  if (!transcript) return undefined;
  const entries = [...transcript.records];
  const { header, digest } = packTranscript(conversation, { ...transcript, records: entries }, automatic);
  const historyFile = provideHistoryFile(conversation, header.id, numbered(entries), { thinking: transcript.thinking });
  const named = { ...header, historyFile, hasThinking: Boolean(transcript.thinking?.length) };
  // The model's tools take a relative path from the working folder, which need not be the project's root.
  const project = transcript.cwd ?? '';
  const carry = renderCarry(entries, { ...named, project, digest, maxChars, plan: readPlanFile(digest) });
  // Only the user can ask for the map alone, and has then chosen to leave the rest to the history file.
  const map = deep ? renderMapWithLastExchange(named, digest, (index) => entries[index]) : undefined;
  const contexts = transcript.requests.flatMap((request) => (request && contextOf(request.tokens)) || []);
  return {
    ...carry,
    ...(map && { text: map, tokensAfter: estimateTokens(map), missing: undefined }),
    id: header.id,
    historyFile,
    secrets: digest.secrets,
    firstContext: contexts[0] ?? 0,
    lastContext: contexts.at(-1) ?? 0,
    warning: describeSkipped(transcript, conversation.transcript),
  };
}

async function offerCarry(conversation: LiveConversation, event: CarryEvent): Promise<Effects> {
  const { automatic } = event;
  const deep = !automatic && readState(conversation).wantsDeepCarry === true;
  const mayPack = !isForgotten(conversation);
  const draft = mayPack ? await makeCarry(conversation, { automatic, deep }) : undefined;
  if (draft || automatic) return applyCarry(conversation, event, draft);
  return mayPack ? reply(NOTHING_TO_CARRY) : keepHistory(describeForgotten(conversation));
}

/** Without a `replace-history` effect, the client must leave its history alone. */
export async function carryInPlace(conversation: LiveConversation, event: CarryEvent): Promise<Effects> {
  try {
    await event.untilWritten?.();
    return await offerCarry(conversation, event);
  } catch (error) {
    logError(conversation.machine, conversation.client, error);
    attempt(conversation, () => applyCarry(conversation, event));
    return reply(`tersel kept the history, because it could not be packed: ${errorText(error)}`);
  }
}

/** Leaves a carry for the next conversation, where the history cannot be replaced. */
async function handOver(conversation: LiveConversation, deep: boolean): Promise<Effects> {
  const { commandPrefix } = conversation.capabilities;
  if (isForgotten(conversation)) return keepHistory(describeForgotten(conversation));
  const maxChars = handoverLimit(conversation.capabilities);
  const carried = await makeCarry(conversation, { automatic: false, deep, maxChars });
  if (!carried) return reply(NOTHING_TO_CARRY);
  const { lastContext: contextTokens, historyFile, missing, secrets } = carried;
  const text = maskSecrets(carried.text, secrets);
  const bytes = Buffer.byteLength(text);
  if (missing || (bytes > maxChars && !deep)) {
    const reason = missing
      ? `it would not hold all of ${missing}`
      : `what you gave takes ${bytes} bytes, and this client lets a hook add ${maxChars}`;
    const instead = `${commandPrefix}carry deep hands over a short map, and a file in which the model can look up the rest`;
    return reply(`tersel made no carry, because ${reason}. This conversation can go on as it is, or ${instead}.`);
  }
  leaveCarry(conversation, { text, contextTokens, historyFile });
  const next = `tersel packed this conversation as ${carried.id}. Clear it or start a new one, and that starts from the carry.`;
  return reply([next, carried.warning].filter(Boolean).join(' '));
}

function undoCarry(conversation: LiveConversation, canCarryNow: boolean): Effects {
  if (withdrawOther(conversation)) return reply('tersel withdrew the conversation that was waiting.');
  if (canCarryNow) return [...reply('tersel is putting the history back.'), { type: 'request-undo' }];
  return reply(takeCarry(conversation) ? 'tersel withdrew the carry that was waiting.' : NOTHING_TO_UNDO);
}

/** What follows `/carry`. */
export async function runCarry(conversation: LiveConversation, args: string, canCarryNow: boolean): Promise<Effects> {
  if (conversation.capabilities.carry === 'none') return reply('tersel cannot carry a conversation in this client.');
  if (args.toLowerCase() === 'undo') return undoCarry(conversation, canCarryNow);
  const deep = args.toLowerCase() === 'deep';
  if (args && !deep) return reply(await bringOther(conversation, args));
  if (!canCarryNow) return handOver(conversation, deep);
  updateState(conversation, { wantsDeepCarry: deep });
  return [...reply('tersel is packing the history.'), { type: 'request-carry' }];
}
