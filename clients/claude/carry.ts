import { existsSync } from 'node:fs';
import { modelRequest } from '../../hooks/billing/request.ts';
import { type Effects, effectText, findEffect } from '../../hooks/conversation/effects.ts';
import type { CarryEvent, HistoryReplacedEvent, IdleEvent, UndoEvent } from '../../hooks/conversation/events.ts';
import { type Entry, hasFailed } from '../../hooks/history/model.ts';
import { parseRecord, readBytes, readTail } from '../../hooks/platform/files.ts';
import { asFields, asRows } from '../../hooks/values.ts';
import { UNDONE } from '../../rules/commands.ts';
import type { Hook } from '../shared/claude-style.ts';
import { decodeContext, type Payload, stringOf } from '../shared/dialect.ts';
import { NOT_NOW, RESTORED_END, RESTORED_START, UNDRAWN } from './marks.ts';
import type { MessageRow, ModuleAnswers } from './module/api.ts';
import { tokensOf } from './tokens.ts';

/** The program's side of a carry, which the hooks module asks for. */

const namesIn = (list: unknown): string[] => (Array.isArray(list) ? list.flatMap((name) => stringOf(name) ?? []) : []);

export function decodeIdle({ payload }: Hook): IdleEvent {
  const { tools, announced, withdrawn } = asFields(payload.deferred);
  return {
    type: 'idle',
    context: decodeContext(payload),
    requests: asRows(payload.requests).map((usage) => ({
      ...modelRequest({ model: usage.model, tokens: tokensOf(usage) }),
      loads: namesIn(usage.loads),
    })),
    deferred: { tools: namesIn(tools), announced: namesIn(announced), withdrawn: namesIn(withdrawn) },
    midTurn: payload.mid_turn === true,
    headless: payload.headless === true,
  };
}

const FLUSH_TRIES = 200;
const FLUSH_PAUSE_MS = 50;
const TAIL_BYTES = 2 ** 20;

async function untilRowIsWritten(transcript: string, uuid: string): Promise<void> {
  // The client can be told to keep no transcript.
  if (!existsSync(transcript)) return;
  for (let tries = 0; tries < FLUSH_TRIES; tries++) {
    if (readTail(transcript, TAIL_BYTES)?.includes(`"uuid":"${uuid}"`)) return;
    await new Promise((done) => setTimeout(done, FLUSH_PAUSE_MS));
  }
  throw new Error(`Claude Code has not written the end of the conversation to ${transcript}. Check the disk.`);
}

function waitForLastRow({ payload, conversation: { transcript = '' } }: Hook): CarryEvent['untilWritten'] {
  const lastRow = stringOf(payload.last_row);
  return lastRow ? () => untilRowIsWritten(transcript, lastRow) : undefined;
}

export function decodeCarry(hook: Hook): CarryEvent {
  const { payload } = hook;
  const automatic = payload.automatic === true;
  return { type: 'carry', automatic, context: decodeContext(payload), untilWritten: waitForLastRow(hook) };
}

export function decodeUndo(hook: Hook): UndoEvent {
  return { type: 'undo', window: decodeContext(hook.payload).window, untilWritten: waitForLastRow(hook) };
}

export function decodeReplaced({ payload }: Hook): HistoryReplacedEvent | undefined {
  const by = (['carry', 'undo', 'branch', 'rewind'] as const).find((one) => one === payload.by);
  const found = (['nothing', 'rules', 'off'] as const).find((one) => one === payload.found);
  return by && { type: 'history-replaced', by, found };
}

const userRow = (text: string): MessageRow => ({ role: 'user', text: `${text}\n${UNDRAWN}`, toolUses: [] });

function rowsOf(entry: Entry, index: number): MessageRow[] {
  const { role, text = '', tool = '', input, output = '', callId = `toolu_restored_${index}` } = entry;
  if (role === 'user') return [userRow(text)];
  if (role === 'assistant') return [{ role, text, toolUses: [] }];
  return [
    { role: 'assistant', text: '', toolUses: [{ tool_use_id: callId, tool, input }] },
    {
      role: 'user',
      text: '',
      toolUses: [],
      toolResults: [{ tool_use_id: callId, text: output, isError: hasFailed(entry) }],
    },
  ];
}

export function encodeUndo(effects: Effects): ModuleAnswers['tersel.undo'] {
  const records = findEffect(effects, 'restore-history')?.records;
  if (!records) return { reply: effectText(effects, 'reply') };
  return { messages: [userRow(RESTORED_START), ...records.flatMap(rowsOf), userRow(RESTORED_END)], reply: UNDONE };
}

/** The client sends these again after a compaction that a module has answered, but only with the next prompt. */
const LISTINGS = [
  'environment',
  'model',
  'agent_listing_delta',
  'skill_listing',
  'deferred_tools_delta',
  'mcp_instructions_delta',
];

/** Each text once, where it last stood, and the terms of plan mode while that lasts. */
function readListings(transcript: string): string[] {
  const texts = new Set<string>();
  const lines = readBytes(transcript)?.toString().split('\n') ?? [];
  let planMode = '';
  for (const line of lines.filter((one) => one.includes('"rendered":['))) {
    const row = parseRecord<Payload>(line);
    const { type, reminderType } = asFields(row?.attachment);
    const text = asRows(row?.rendered)
      .flatMap(({ content }) => stringOf(content) ?? [])
      .join('\n');
    if (type === 'plan_mode' && reminderType === 'full') planMode = text;
    if (type === 'plan_mode_exit') planMode = '';
    if (!LISTINGS.includes(String(type))) continue;
    texts.delete(text);
    texts.add(text);
  }
  return [...texts, planMode].filter(Boolean);
}

export function encodeCarry(effects: Effects, { payload, conversation }: Hook): ModuleAnswers['tersel.carry'] {
  const history = effectText(effects, 'replace-history');
  const listings = history && payload.mid_turn ? readListings(conversation.transcript ?? '') : [];
  const messages = history ? [userRow([history, ...listings].join('\n\n'))] : undefined;
  return { messages, reply: effectText(effects, 'reply') ?? NOT_NOW };
}
