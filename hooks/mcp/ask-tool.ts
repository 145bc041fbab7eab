import { basename } from 'node:path';
import { PROTOCOL } from '../../rules/protocol.ts';
import { QUESTIONS } from '../history/digest/questions.ts';
import { readLedger } from '../ledger/ledger.ts';
import { type Machine, projectRoot } from '../platform/machine.ts';
import { CURRENT, fromRecords } from './history-tool.ts';
import { STRING, type Tool, textIn } from './tool.ts';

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
