import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dialect as codex } from '../clients/codex/dialect.ts';
import { findTranscripts } from '../clients/shared/transcripts/find.ts';
import { openTranscript } from '../clients/shared/transcripts/open.ts';
import { renderCarry } from '../hooks/history/carry/text.ts';
import { digestOf } from '../hooks/history/digest/digest.ts';
import { renderMapWithLastExchange } from '../hooks/history/digest/map.ts';
import { type Entry, numbered } from '../hooks/history/model.ts';
import { handoverLimit } from '../hooks/levers/carry/other.ts';
import { findObjection } from '../hooks/levers/carry/policy.ts';
import { parseRecord } from '../hooks/platform/files.ts';
import type { Row } from '../hooks/platform/json-lines.ts';
import type { Machine } from '../hooks/platform/machine.ts';
import { asFields, asRows, asText } from '../hooks/values.ts';
import { runMain } from './spend/run.ts';

/**
 * Cuts each native transcript of a home before every prompt and at its end, and checks that the carry made there holds
 * all that the user gave. What the user gave is read here from the raw rows, without the product's readers.
 */

interface Given {
  kind: 'messages' | 'answers' | 'plans';
  text: string;
}

const NAMED = { id: 'bench', project: '', historyFile: '/history.txt' };
const CLIENTS_OWN = /^\s*(?:<[a-z_-]+[ >]|\[Request interrupted|\/[a-z-]+$)/;

function typedIn(content: unknown): Given[] {
  const texts = typeof content === 'string' ? [content] : asRows(content).map(({ text }) => asText(text));
  return texts.flatMap((text): Given[] => {
    const args = /<command-args>([\s\S]*)<\/command-args>|<bash-input>([\s\S]*)<\/bash-input>/.exec(text);
    const isSetting = text.startsWith('<command-name>') && !/\s/.test(args?.[1]?.trim() ?? '');
    if (args && !isSetting) return [{ kind: 'messages', text: args[1] ?? args[2] ?? '' }];
    return CLIENTS_OWN.test(text) ? [] : [{ kind: 'messages', text }];
  });
}

function givenInClaudeRow(row: Row): Given[] {
  const { content } = asFields(row.message);
  if (row.type === 'attachment') return typedIn(asFields(row.attachment).prompt);
  if (row.type !== 'user' || row.isMeta || row.isCompactSummary) return [];
  const { answers, plan } = asFields(row.toolUseResult);
  const refusals = asRows(content).flatMap((block) => (block.is_error ? asText(block.content) : []));
  const reasons = refusals.flatMap((text) => /^The user doesn't want.* user said:\n([\s\S]+)/.exec(text)?.[1] ?? []);
  return [
    ...typedIn(content),
    ...[...Object.values(asFields(answers)).map(asText), ...reasons].map((text): Given => ({ kind: 'answers', text })),
    ...(plan ? [{ kind: 'plans', text: asText(plan) } as const] : []),
  ];
}

/** A queued message counts if the next change to the queue hands it to the model, in a turn that is on the branch. */
function queuedAt(rows: readonly Row[], at: number, branch: ReadonlySet<unknown>): Given[] {
  const later = rows.slice(at + 1);
  const leaves = later.findIndex(({ type, operation }) => type === 'queue-operation' && operation !== 'enqueue');
  const reply = later.slice(leaves).find(({ type }) => type === 'assistant');
  return later[leaves]?.operation === 'remove' && branch.has(reply?.uuid) ? typedIn(rows[at]?.content) : [];
}

/** A compaction's boundary has no parent, so the branch ends there. */
function givenToClaude(rows: readonly Row[]): Given[] {
  const linked = rows.filter(({ uuid, isSidechain }) => uuid && !isSidechain);
  const parents = new Map(linked.map(({ uuid, parentUuid }) => [uuid, parentUuid]));
  const branch = new Set<unknown>();
  const leaf = linked.findLast(({ type }) => type !== 'progress');
  for (let id = leaf?.uuid; id && !branch.has(id); id = parents.get(id)) branch.add(id);
  return rows.flatMap((row, at) => {
    if (row.operation === 'enqueue') return queuedAt(rows, at, branch);
    return branch.has(row.uuid) ? givenInClaudeRow(row) : [];
  });
}

function givenToCodex(rows: readonly Row[]): Given[] {
  const given: Given[] = [];
  let isReviewing = false;
  for (const row of rows) {
    const { type, message, num_turns, target, user_facing_hint } = asFields(row.payload);
    // The user gives a review its target or its instructions. Until it ends, a message is the client's to the reviewer.
    if (type === 'entered_review_mode')
      given.push({ kind: 'messages', text: asText(asFields(target).instructions ?? user_facing_hint) });
    if (type === 'entered_review_mode' || type === 'exited_review_mode') isReviewing = type === 'entered_review_mode';
    if (row.type === 'compacted') given.length = 0;
    if (type === 'thread_rolled_back') given.splice(-Number(num_turns));
    if (type === 'user_message' && !isReviewing)
      given.push({
        kind: 'messages',
        text:
          asText(message)
            .split(/## My request(?: for Codex)?:/)
            .at(-1) ?? '',
      });
  }
  return given;
}

function startsTurn(row: Row): boolean {
  const { content } = asFields(row.message);
  const isResult = asRows(content).some(({ type }) => type === 'tool_result');
  const isPrompt = row.type === 'user' && !row.isSidechain && !isResult && givenInClaudeRow(row).length > 0;
  return isPrompt || asFields(row.payload).type === 'task_started';
}

/** Codex lets a hook add only so much, so its handover is a smaller text than the carry. */
function judgeHandover(entries: readonly Entry[]): string {
  const maxChars = handoverLimit(codex.capabilities);
  const { text, missing } = renderCarry(entries, { ...NAMED, maxChars });
  if (!missing && Buffer.byteLength(text) <= maxChars) return 'handovers made';
  const map = renderMapWithLastExchange(
    { ...NAMED, trimmed: 0 },
    digestOf(numbered(entries)),
    (index) => entries[index],
  );
  return `handovers declined, ${Buffer.byteLength(map) <= maxChars ? 'and the map fits' : 'and the map is too long'}`;
}

runMain(([home]) => {
  if (!home) throw new Error('give a home that bench:home has laid out.');
  const machine: Machine = { env: {}, platform: process.platform, home, cwd: home };
  const folder = mkdtempSync(join(tmpdir(), 'tersel-cuts-'));
  const file = join(folder, 'cut.jsonl');
  const counts: Record<string, Record<string, number>> = {};
  for (const { client, path } of findTranscripts(machine)) {
    const count = (name: string): void => {
      counts[client] = { ...counts[client], [name]: (counts[client]?.[name] ?? 0) + 1 };
    };
    const lines = readFileSync(path, 'utf8').split('\n');
    const rows = lines.map((line) => parseRecord<Row>(line) ?? {});
    for (const cut of [...[...rows.keys()].filter((at) => startsTurn(rows[at] ?? {})), rows.length]) {
      const given = (client === 'claude' ? givenToClaude : givenToCodex)(rows.slice(0, cut));
      if (given.length === 0) continue;
      writeFileSync(file, lines.slice(0, cut).join('\n'));
      const entries = [...openTranscript(machine, file).records];
      const carry = renderCarry(entries, NAMED);
      count('cuts');
      if (client === 'codex') count(judgeHandover(entries));
      if (findObjection(carry)) count(carry.missing ? 'declined: lacks something' : 'declined: not clearly smaller');
      if (carry.tokensBefore > 50_000) count(findObjection(carry) ? 'over 50k, declined' : 'over 50k, made');
      for (const { kind, text } of given) {
        const isKept = carry.text.includes(text.trim());
        count(isKept ? `${kind} kept` : `${kind} LOST`);
        if (isKept) continue;
        console.error(`${path}, cut at line ${cut + 1}, lacks: ${JSON.stringify(text.slice(0, 100))}`);
        process.exitCode = 1;
      }
    }
  }
  rmSync(folder, { recursive: true });
  console.log(JSON.stringify(counts, null, 2));
});
