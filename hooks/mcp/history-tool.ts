import { basename } from 'node:path';
import { PROTOCOL } from '../../rules/protocol.ts';
import { digestOf } from '../history/digest/digest.ts';
import { renderMap } from '../history/digest/map.ts';
import { QUESTIONS } from '../history/digest/questions.ts';
import { type Numbered, numbered } from '../history/model.ts';
import { parseRange } from '../history/pack/range.ts';
import { search } from '../history/search/search.ts';
import { dayOf, inFull } from '../history/text.ts';
import { readLedger } from '../ledger/ledger.ts';
import { findPackById, noSuchPack, projectPacks } from '../packs/folder.ts';
import {
  damageReport,
  describeHits,
  loadPack,
  mapOf,
  type StoredPack,
  searchPack,
  searchPacks,
} from '../packs/load.ts';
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
    return fromRecords(host, name, (records) => question(records, textIn(input, 'path')).join('\n') || 'None.');
  },
};

/** In place of a pack's id, the conversation that is going on. */
const CURRENT = 'current';
const HITS = 8;

/** By id only: a model cannot have the server open a path. */
function packNamed({ machine }: Host, name: string): StoredPack {
  const file = findPackById(machine, name);
  if (!file) throw noSuchPack(name);
  return loadPack(file);
}

/** Answers from a pack's records or the current conversation's, and adds what is damaged. */
async function fromRecords(
  host: Host,
  name: string,
  answer: (records: Iterable<Numbered>, pack?: StoredPack) => string,
): Promise<string> {
  if (name !== CURRENT) {
    const pack = packNamed(host, name);
    return [answer(pack.records(), pack), damageReport(pack) ?? []].flat().join('\n');
  }
  const transcript = await host.current();
  if (!transcript) throw new Error('No transcript of this project was found. Name a pack; action "list" shows them.');
  return answer(numbered(transcript.records));
}

function readRange(records: Iterable<Numbered>, range: string, pack?: StoredPack): string {
  const [first, last] = parseRange(range, pack?.count ?? Number.POSITIVE_INFINITY);
  const texts: string[] = [];
  for (const record of pack?.records(first, last) ?? records) {
    if (record[0] > last) break;
    if (record[0] >= first) texts.push(inFull(record));
  }
  return texts.join('\n\n') || 'There is no such record.';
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
  if (action === 'map') {
    const unpacked = { id: CURRENT, project: projectRoot(machine), trimmed: 0 };
    return fromRecords(host, name || 'last', (records, pack) =>
      pack ? mapOf(pack) : renderMap(unpacked, digestOf(records)),
    );
  }
  if (action !== 'search' && action !== 'range') throw new Error('"action" must be list, map, search or range.');
  if (!query.trim()) throw new Error(`${action} needs "query": ${action === 'range' ? 'a-b' : 'what to look for'}.`);
  if (action === 'range') return fromRecords(host, name || 'last', (records, pack) => readRange(records, query, pack));
  if (name) {
    return fromRecords(host, name, (records, pack) => {
      const hits = pack
        ? searchPack(pack, query, HITS)
        : search(records, query, HITS).map((hit) => ({ ...hit, pack: name }));
      return describeHits(hits).join('\n');
    });
  }
  const files = projectPacks(machine).map(({ file }) => file);
  const { hits, damage } = searchPacks(files, query, HITS);
  return [...describeHits(hits), ...damage].join('\n');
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
