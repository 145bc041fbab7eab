import { estimateTokens } from '../../compress/tokens.ts';
import type { Capabilities } from '../../conversation/capabilities.ts';
import type { LiveConversation } from '../../conversation/conversation.ts';
import { joinParagraphs } from '../../conversation/effects.ts';
import { readState, updateState } from '../../conversation/state.ts';
import { frameOther, OTHER_CONVERSATION } from '../../history/carry/other.ts';
import { renderCarry } from '../../history/carry/text.ts';
import { digestOf } from '../../history/digest/digest.ts';
import { renderMapWithLastExchange, summarise } from '../../history/digest/map.ts';
import { maskSecrets } from '../../history/digest/secrets.ts';
import { type Entry, numbered } from '../../history/model.ts';
import { dayOf } from '../../history/text.ts';
import { withEarlierRecords } from '../../packs/continuation.ts';
import { assertNotForgotten, noSuchPack } from '../../packs/folder.ts';
import { damageReport, loadPack, type StoredPack } from '../../packs/load.ts';
import { savePack } from '../../packs/save.ts';
import { provideHistoryFile, readPlanFile } from './pack.ts';
import { inThousands } from './policy.ts';

/** `/carry <conversation>` gives this conversation's model another one, which may be another client's. */

/** Room for the rules, which a hook may send in the same text. */
const RULES_CHARS = 3000;
/** Where the rules come in another way, the hook adds only a reminder or a change of style. */
const NOTICE_CHARS = 1000;
/** For the frame, and for masks that are longer than what they hide. */
const FRAME_CHARS = 300;
/** Some 75,000 tokens, which leave room to work in a small window. */
const MAX_CHARS = 300_000;

/** The most bytes that a carry for another conversation may have. */
export function handoverLimit({ maxContextChars, rules }: Capabilities): number {
  return Math.min(MAX_CHARS, maxContextChars - (rules === 'hook' ? RULES_CHARS : NOTICE_CHARS));
}

/** The history file and the numbers of the records need a pack, so a transcript gets one. */
async function packNamed({ machine, findOther }: LiveConversation, name: string): Promise<StoredPack> {
  const other = await findOther?.(name);
  if (!other) throw noSuchPack(name);
  if (typeof other === 'string') return loadPack(other);
  const transcript = withEarlierRecords(machine, other);
  const records = [...transcript.records];
  assertNotForgotten({ machine, ...transcript });
  return loadPack(savePack(machine, { ...transcript, records }, { automatic: true }).file);
}

/** Returns the reply. The text is made from the pack's file, so that it names nothing that cannot be read. */
export async function bringOther(conversation: LiveConversation, name: string): Promise<string> {
  const pack = await packNamed(conversation, name);
  const { id, header } = pack;
  const { owed = '' } = readState(conversation);
  if (owed.includes(` of pack ${id},`)) return `tersel will give the model pack ${id} with your next prompt.`;
  const entries: Entry[] = Array.from({ length: pack.count }, () => ({ role: 'note' }));
  for (const [index, entry] of pack.records()) entries[index] = entry;
  const damage = damageReport(pack);
  const digest = digestOf(numbered(entries));
  if (digest.asked.length === 0 && damage) throw new Error(damage);
  const historyFile = provideHistoryFile(conversation, id, numbered(entries), { secrets: digest.secrets });
  const named = { id, project: header?.project ?? '', trimmed: header?.trimmed ?? 0, historyFile };
  const room = handoverLimit(conversation.capabilities) - Buffer.byteLength(owed);
  const carry = renderCarry(entries, { ...named, digest, maxChars: room - FRAME_CHARS, plan: readPlanFile(digest) });
  const { client = 'another client', time = Number.NaN } = header ?? {};
  const frame = (text: string): string => frameOther(text, client, dayOf(time));
  const whole = frame(maskSecrets(carry.text, digest.secrets));
  const fits = !carry.missing && Buffer.byteLength(whole) <= room;
  const text = fits ? whole : frame(renderMapWithLastExchange(named, digest, (index) => entries[index]));
  if (Buffer.byteLength(text) > room)
    return 'tersel has no room for that in the next prompt, beside the conversation that is waiting. Send a prompt first.';
  updateState(conversation, { owed: joinParagraphs(owed, text) });
  const which = `the ${client} conversation of ${dayOf(time)}, "${summarise(digest).title}"`;
  const what = fits
    ? `It gets all that you said there and the latest work, in about ${inThousands(estimateTokens(text))} tokens.`
    : 'What you said there is more than this client accepts, so it gets a map, and a file with all the rest.';
  const reply = `tersel will give the model ${which} (pack ${id}) with your next prompt. ${what} To withdraw it, type /carry undo.`;
  return joinParagraphs(reply, damage) ?? reply;
}

/** False if none was waiting. */
export function withdrawOther(conversation: LiveConversation): boolean {
  const { owed = '' } = readState(conversation);
  const rest = owed.replace(OTHER_CONVERSATION, '');
  if (rest !== owed) updateState(conversation, { owed: rest.trim() || undefined });
  return rest !== owed;
}
