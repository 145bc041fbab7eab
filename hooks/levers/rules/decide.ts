import { renderChange } from '../../../rules/change.ts';
import type { Style } from '../../../rules/style.ts';
import { OFF_NOTICE, ON_NOTICE, renderReminder, renderRules } from '../../../rules/text.ts';
import type { Capabilities } from '../../conversation/capabilities.ts';
import type { Event, SubagentStartEvent } from '../../conversation/events.ts';
import { type ConversationState, type Knowledge, modeOf, type Told } from '../../conversation/state.ts';
import { MEMORY_TOKENS, STATE_TOKENS } from '../../history/digest/allowance.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import type { Settings } from '../../settings/schema.ts';
import { costOf, type Decision, type Setup } from '../lever.ts';

/** Decides what the model must be told about the rules. It is pure, and the only code that changes `Knowledge`. */

export interface Situation {
  isOn: boolean;
  /** The user has worked the switch in this conversation. */
  wasSwitched: boolean;
  /** The rules as the settings now make them. */
  wanted: string;
  /** The rules come from a file or the system prompt, so every context has them, whatever the mode. */
  standing: boolean;
  /** What a hook adds lasts only for its turn. */
  forgetful: boolean;
}

type Occasion =
  /** `loaded` is the text that a client with standing rules has just read. */
  | { type: 'new' | 'compacted'; loaded: string }
  /** `found` is what the history shows, for a conversation that tersel has no state for. */
  | { type: 'resumed'; loaded: string; found?: Told }
  /** `fitted` is the part of the rules that applies to it. */
  | { type: 'subagent'; fitted?: string }
  /** A chance to add context. The reminder is empty where none is wanted. */
  | { type: 'turn'; reminder: string };

export interface Briefing {
  /** What to store. */
  change?: Knowledge;
  /** The whole rules, if they enter the context now. */
  rules?: string;
  /** A few lines: a change of style, the switch, or the reminder. */
  notice?: string;
}

function atStart(known: Knowledge, told: Told, rules: string, { isOn, standing }: Situation): Briefing {
  if (told === 'nothing' && (standing || isOn))
    return { rules, change: { told: 'rules', rules, firstRules: undefined } };
  return { change: { told, rules: known.rules ?? rules } };
}

function forSubagent(known: Knowledge, fitted: string, { isOn, wanted, standing, forgetful }: Situation): Briefing {
  if (!standing) return isOn && fitted ? { rules: fitted } : {};
  // Such a subagent is briefed at every turn, and its rules must not be counted each time.
  if (forgetful) return isOn ? {} : { notice: OFF_NOTICE };
  const rules = known.firstRules ?? known.rules ?? wanted;
  return { rules, notice: isOn ? renderChange(rules, wanted) : OFF_NOTICE };
}

function atTurn(known: Knowledge, reminder: string, situation: Situation): Briefing {
  const { isOn, wasSwitched, wanted, standing, forgetful } = situation;
  if (forgetful && !standing) return isOn ? { rules: wanted } : {};
  // With no record of a start, assume that it gave the rules unless the default kept them out.
  const recorded = known.told ?? (isOn || wasSwitched ? 'rules' : 'nothing');
  const told = recorded === 'nothing' && standing ? 'rules' : recorded;
  if (!isOn) return told === 'rules' || forgetful ? { notice: OFF_NOTICE, change: { told: 'off' } } : {};
  if (told === 'nothing') return atStart(known, told, wanted, situation);

  const firstRules = known.firstRules ?? known.rules;
  const inForce = (recorded === 'nothing' ? firstRules : known.rules) ?? wanted;
  const news = [told === 'off' && ON_NOTICE, renderChange(inForce, wanted)].filter(Boolean).join('\n\n');
  const notice = news || reminder;
  if (!news && known.rules !== undefined) return { notice };
  if (forgetful) return { notice, change: { told: 'rules', rules: firstRules ?? wanted } };
  return { notice, change: { told: 'rules', rules: wanted, firstRules } };
}

export function brief(known: Knowledge, occasion: Occasion, situation: Situation): Briefing {
  switch (occasion.type) {
    case 'new':
      return atStart(known, 'nothing', occasion.loaded, situation);
    case 'compacted': {
      // A client that compacts goes on with the file as it first loaded it.
      const kept = situation.standing ? (known.firstRules ?? known.rules) : undefined;
      return atStart(known, 'nothing', kept ?? occasion.loaded, situation);
    }
    case 'resumed':
      // In doubt, assume that the history has the rules: a second copy is paid for on every request.
      return atStart(known, known.told ?? occasion.found ?? 'rules', occasion.loaded, situation);
    case 'subagent':
      return forSubagent(known, occasion.fitted ?? situation.wanted, situation);
    case 'turn':
      return atTurn(known, occasion.reminder, situation);
  }
}

interface StyleOptions {
  /** The user chose an output style in the client, to which the prose rules yield. */
  outputStyle?: boolean;
  /** The client cannot enforce the budgets, so the rules state them. */
  stateBudgets?: boolean;
}

export function styleOf(settings: Settings, { outputStyle, stateBudgets }: StyleOptions = {}): Style {
  return {
    persona: outputStyle ? 'off' : settings.persona,
    focus: settings.focus,
    lang: settings.lang,
    code: settings['rules.code'],
    reading: settings['rules.reading'],
    own: [...settings['rules.user'], ...settings['rules.project']],
    readLines: stateBudgets ? settings['budgets.readLines'] : 0,
    searchResults: stateBudgets ? settings['budgets.searchResults'] : 0,
  };
}

/** Of the three default tools, in o200k. A test keeps it true, since a hook cannot afford to load them. */
export const TOOL_DEFINITION_TOKENS = 230;

/** Budgets are stated even where they are enforced, so that a rule file and a hook give the same text. */
export function styleIn({ outputStyle }: ConversationState, settings: Settings): Style {
  return styleOf(settings, { outputStyle, stateBudgets: true });
}

/** The user's own rules and budgets reach every subagent. */
export function rulesFor({ isReadOnly, isNarrow }: SubagentStartEvent, style: Style): string {
  if (isNarrow) return renderRules({ ...style, persona: 'off', focus: 'off', code: false, reading: false });
  return renderRules({ ...style, code: style.code && !isReadOnly });
}

/** The rules come from a file or the system prompt, whatever the repository has. */
export function areAlwaysStanding({ rules }: Capabilities): boolean {
  return rules === 'user-file' || rules === 'system-prompt';
}

export function situationOf({ settings, capabilities, conversation }: Setup, standing: boolean): Situation {
  return {
    isOn: modeOf(conversation, settings) === 'on',
    wasSwitched: conversation.mode !== undefined,
    wanted: renderRules(styleIn(conversation, settings)),
    standing,
    forgetful: capabilities.promptContext === 'one-turn',
  };
}

export function reminderOf({ settings, capabilities, conversation }: Setup): string {
  return capabilities.promptContext === 'none' ? '' : renderReminder(styleIn(conversation, settings));
}

export function costsOf({ rules, notice }: Briefing, { listsTools }: Capabilities): LedgerRecord[] {
  const costs = rules ? [costOf('rules', rules)] : [];
  // The rules mark the start of a context, which has the definitions from its first request on.
  if (rules && listsTools) costs.push({ ...costOf('tools', ''), tokensAfter: TOOL_DEFINITION_TOKENS });
  return notice ? [...costs, costOf('reminder', notice)] : costs;
}

function occasionOf(event: Event, setup: Setup, loaded: string): Occasion | undefined {
  if (event.type === 'start') return { type: event.source, loaded };
  if (event.type === 'subagent-start') return { type: 'subagent' };
  if (event.type === 'history-replaced') return { type: 'compacted', loaded };
  if (event.type === 'prompt' && !setup.agent) return { type: 'turn', reminder: reminderOf(setup) };
  return undefined;
}

/** The memory and the working state are made from files, so they are charged at the most that they can take. */
function mostRemembered(event: Event, { settings, capabilities, agent }: Setup): number {
  if (agent || capabilities.carry === 'none') return 0;
  if (event.type === 'start') return settings.memory ? MEMORY_TOKENS : 0;
  const isSummary = event.type === 'history-replaced' && event.by === 'summary';
  return isSummary && settings['history.pack'] ? STATE_TOKENS : 0;
}

/** The hooks call `brief` themselves, with what they find in the user's files. This is for a repository that has none. */
export function decide(known: Knowledge = {}, event: Event, setup: Setup): Decision<Knowledge> {
  if (event.type === 'tool-result' || event.type === 'idle') return {};
  const situation = situationOf(setup, areAlwaysStanding(setup.capabilities));
  const occasion = occasionOf(event, setup, situation.wanted);
  if (!occasion) return {};
  const briefing = brief(known, occasion, situation);
  const told = costsOf(briefing, setup.capabilities).reduce((sum, cost) => sum + cost.tokensAfter, 0);
  return { state: { ...known, ...briefing.change }, change: { historyTokens: told + mostRemembered(event, setup) } };
}
