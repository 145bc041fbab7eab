import { renderChange } from '../../../rules/change.ts';
import { OFF_NOTICE, ON_NOTICE } from '../../../rules/text.ts';

/** Decides what the model must be told about the rules. It is pure, and the only code that changes `Knowledge`. */

/** The last thing that the model in this context was told about the rules. */
export type Told = 'nothing' | 'rules' | 'off';

export interface Knowledge {
  told?: Told;
  /** The rules as the model now has them. */
  rules?: string;
  /** The rules as this context began with them, if they have changed since. */
  firstRules?: string;
}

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

export type Occasion =
  /** `loaded` is the text that a client with standing rules has just read. */
  | { type: 'new' | 'compacted'; loaded: string }
  /** `found` is what the history shows, for a conversation that tersel has no state for. */
  | { type: 'resumed'; loaded: string; found?: Told }
  | { type: 'subagent' }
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

function forSubagent(known: Knowledge, { isOn, wanted, standing, forgetful }: Situation): Briefing {
  if (!standing) return isOn ? { rules: wanted } : {};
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
      return forSubagent(known, situation);
    case 'turn':
      return atTurn(known, occasion.reminder, situation);
  }
}
