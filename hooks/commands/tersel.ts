import { PERSONAS } from '../../rules/style.ts';
import type { LiveConversation } from '../conversation/conversation.ts';
import { modeOf, readState } from '../conversation/state.ts';
import { readLast } from '../levers/output/last.ts';
import { askRawNext } from '../levers/output/raw-next.ts';
import { describePause, readPauses } from '../levers/pauses.ts';
import { readErrors } from '../platform/error-log.ts';
import { errorText } from '../platform/files.ts';
import { runProgram } from '../platform/program.ts';
import { DAY_MS } from '../platform/time.ts';
import { loadSettings } from '../settings/load.ts';
import { SCHEMA } from '../settings/schema.ts';
import { runConfig, splitConfig } from './config.ts';

/** What follows `/tersel`. */

type Action = (conversation: LiveConversation, args: string) => string;

const USAGE = `Use /tersel with status, stats, search <words>, map <id>, range <id> <a-b>, last, persona <${PERSONAS.join('|')}>, raw-next or config <get|set|list|reset|path>.`;

/** A hook has only some seconds, which is too little to read every transcript. */
const STATS_CONVERSATIONS = 100;

const status: Action = (conversation) => {
  const { machine, client } = conversation;
  const state = readState(conversation);
  const settings = loadSettings(machine);
  const shown = ['persona', 'focus', 'lang', 'compress.enabled', 'carry', 'memory'] as const;
  const pauses = readPauses(machine, settings).filter((pause) => pause.client === client);
  const error = readErrors(machine).findLast((one) => one.client === client && Date.now() - one.time < DAY_MS);
  return [
    `tersel is ${modeOf(state, settings)} for this conversation, and ${settings.defaultMode} by default.`,
    shown.map((key) => `${key}: ${settings[key]}`).join(', '),
    ...pauses.flatMap((pause) => describePause(pause, '/tersel')),
    state.outputStyle && 'The persona yields to your output style.',
    error && `Last hook error: ${error.message} Run: tersel doctor`,
  ]
    .filter(Boolean)
    .join('\n');
};

/** A change goes through the installer's own command, which also refreshes the installed rule files. */
const config: Action = ({ machine }, args) => {
  const { words, scope } = splitConfig(args);
  const flags = scope === 'project' ? ['--project'] : [];
  if (words[0] === 'set' || words[0] === 'reset') return runProgram(machine, ['config', ...flags, '--', ...words]);
  try {
    return runConfig(machine, words, scope).lines.join('\n') || '""';
  } catch (error) {
    return `tersel: ${errorText(error)}`;
  }
};

const persona: Action = (conversation, args) => {
  if (args === '') return `tersel persona: ${loadSettings(conversation.machine).persona}.`;
  const valid = SCHEMA.persona.read(args.replace(/\s*--project\s*/, ''));
  if (!valid) return `tersel has no persona "${args}". Choose ${SCHEMA.persona.expects}.`;
  const yields = readState(conversation).outputStyle
    ? '\nIt yields to your output style, for as long as you have one.'
    : '';
  return config(conversation, `set persona ${args}`) + yields;
};

const rawNext: Action = (conversation) => {
  askRawNext(conversation);
  return 'tersel will leave the next long tool output as it is.';
};

/** Output may hold codes that move the cursor or recolour the terminal. */
const CONTROL_CODES = /\x1b\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const last: Action = (conversation) => {
  const replacement = readLast(conversation);
  if (!replacement) return 'No output has been replaced lately in this conversation.';
  const { label, tokensBefore, tokensAfter, before, after, savedAt } = replacement;
  const texts =
    before === undefined
      ? ['compress.spill is off, so the text was not kept.']
      : [`Before:\n${before}`, `After:\n${after}`];
  const parts = [
    `tersel replaced the output of ${label}: about ${tokensBefore} tokens became ${tokensAfter}.`,
    ...texts,
    ...(savedAt ? [`The whole original is in ${savedAt}`] : []),
  ];
  return parts.map((part) => part.replace(CONTROL_CODES, '').trimEnd()).join('\n\n');
};

/** In a chat service, whoever types a command need not be the person whose conversations these are. */
function aboutPast(toArguments: (args: string) => string[]): Action {
  return ({ machine, capabilities }, args) =>
    capabilities.carry === 'none'
      ? 'tersel shows no other conversations here. Use "tersel search" in a terminal.'
      : runProgram(machine, toArguments(args));
}

function searchArguments(args: string): string[] {
  const [, all, words = ''] = /^(--all\s+)?(.*)$/.exec(args) ?? [];
  return ['search', ...(all ? ['--all'] : []), '--', words];
}

const ACTIONS = new Map<string, Action>([
  ['status', status],
  ['stats', ({ machine }) => runProgram(machine, ['stats', '--limit', String(STATS_CONVERSATIONS)])],
  ['search', aboutPast(searchArguments)],
  ['map', aboutPast((args) => ['map', '--', args || 'last'])],
  ['range', aboutPast((args) => ['range', '--', ...args.split(/\s+/)])],
  ['last', last],
  ['persona', persona],
  ['raw-next', rawNext],
  ['config', config],
]);

export function runTersel(conversation: LiveConversation, text: string): string {
  const [, name = 'status', args = ''] = /^(\S+)\s*(.*)$/.exec(text) ?? [];
  return ACTIONS.get(name.toLowerCase())?.(conversation, args) || USAGE;
}
