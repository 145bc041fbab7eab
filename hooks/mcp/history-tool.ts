import { basename } from 'node:path';
import { PROTOCOL } from '../../rules/protocol.ts';
import { QUESTIONS } from '../history/digest/questions.ts';
import { parseRange } from '../history/pack/range.ts';
import { parseQuery } from '../history/search/match.ts';
import { dayOf, inFull } from '../history/text.ts';
import { readLedger } from '../ledger/ledger.ts';
import { findPackById, noSuchPack, projectPacks } from '../packs/folder.ts';
import { damageReport, type History, historyOf, loadPack, mapOf } from '../packs/load.ts';
import { describeHit, NO_HIT, type Result, searchHistory, searchSources, sourceOfPack } from '../packs/search.ts';
import { type Machine, projectRoot } from '../platform/machine.ts';
import { type Host, type Input, page, STRING, type Tool, textIn } from './tool.ts';

const TOPICS = [...Object.keys(QUESTIONS), 'savings', 'markers'];

function savings(machine: Machine): string {
  const name = basename(projectRoot(machine));
  let here = 0;
  let everywhere = 0;
  readLedger(machine, ({ project, tokensBefore, tokensAfter }) => {
    everywhere += tokensBefore - tokensAfter;
    if (project === name) here += tokensBefore - tokensAfter;
  });
  return `Estimated tokens saved, net of markers, rules and re-reads: ${here} in this project, ${everywhere} in all.`;
}

export const askTool: Tool = {
  name: 'ask',
  description: "Facts on this conversation, or a pack's. file needs path.",
  inputSchema: {
    type: 'object',
    properties: { about: { ...STRING, enum: TOPICS }, pack: STRING, path: STRING },
    required: ['about'],
  },
  run: (host, input) => {
    const about = textIn(input, 'about');
    if (about === 'markers') return PROTOCOL;
    if (about === 'savings') return savings(host.machine);
    const question = TOPICS.includes(about) ? QUESTIONS[about] : undefined;
    if (!question) throw new Error(`"about" must be one of: ${TOPICS.join(', ')}.`);
    const name = textIn(input, 'pack') || CURRENT;
    return answerFrom(host, name, ({ records }) => question(records(), textIn(input, 'path')).join('\n') || 'None.');
  },
};

/** In place of a pack's id, the conversation that is going on. */
const CURRENT = 'current';
const HITS = 8;

/** By id only: a model cannot have the server open a path. */
async function historyNamed({ machine, current }: Host, name: string): Promise<History> {
  if (name === CURRENT) {
    const transcript = await current();
    if (!transcript) throw new Error('No transcript of this project was found. Name a pack; action "list" shows them.');
    return historyOf(machine, transcript, { id: CURRENT, file: '' });
  }
  const file = findPackById(machine, name);
  if (!file) throw noSuchPack(name);
  return loadPack(file);
}

/** Adds what is damaged to the answer. */
async function answerFrom(host: Host, name: string, answer: (history: History) => string): Promise<string> {
  const history = await historyNamed(host, name);
  return [answer(history), damageReport(history) ?? []].flat().join('\n');
}

function readRange({ records, count }: History, range: string): string {
  return Array.from(records(...parseRange(range, count)), inFull).join('\n\n');
}

function describe({ hits, problems }: Result): string {
  return [...(hits.length > 0 ? hits.map(describeHit) : [NO_HIT]), ...problems].join('\n');
}

async function answer(host: Host, input: Input): Promise<string> {
  const { machine } = host;
  const action = textIn(input, 'action');
  const name = textIn(input, 'pack');
  const query = textIn(input, 'query');
  if (action === 'list') {
    const lines = projectPacks(machine).map(({ id, header }) => `${id} ${dayOf(header?.time ?? 0)} ${header?.title}`);
    return lines.join('\n') || 'This project has no packs.';
  }
  if (action === 'map') return answerFrom(host, name || 'last', mapOf);
  if (action !== 'search' && action !== 'range') throw new Error('"action" must be list, map, search or range.');
  if (!query.trim()) throw new Error(`${action} needs "query": ${action === 'range' ? 'a-b' : 'what to look for'}.`);
  if (action === 'range') return answerFrom(host, name || 'last', (history) => readRange(history, query));
  if (name) return describe(searchHistory(await historyNamed(host, name), parseQuery(query), HITS));
  // The model is not given the transcripts of other clients unasked.
  return describe(searchSources(machine, projectPacks(machine).map(sourceOfPack), query, HITS));
}

export const historyTool: Tool = {
  name: 'history',
  description: 'Earlier conversation. query: search words, or records a-b for range. pack: id, last or current.',
  inputSchema: {
    type: 'object',
    properties: {
      action: { ...STRING, enum: ['list', 'map', 'search', 'range'] },
      pack: STRING,
      query: STRING,
      offset: { type: 'number' },
    },
    required: ['action'],
  },
  run: async (host, input) => page(await answer(host, input), input),
};
