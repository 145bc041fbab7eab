import { type Cost, readLedger } from '../../hooks/state/ledger.ts';
import type { Machine } from '../../hooks/state/machine.ts';
import type { Invocation, Subcommand } from '../command.ts';
import { columns, grouped } from '../terminal.ts';

interface Totals {
  calls: number;
  charsBefore: number;
  charsAfter: number;
  charsSaved: number;
  /** By replacing output, markers included. */
  tokensSaved: number;
  tokensSpent: Record<Cost, number>;
  netTokensSaved: number;
  damagedLines: number;
}

function addUp(machine: Machine): Totals {
  const sums = { calls: 0, charsBefore: 0, charsAfter: 0, tokensSaved: 0, netTokensSaved: 0 };
  const tokensSpent: Totals['tokensSpent'] = { rules: 0, reminder: 0, reread: 0, nudge: 0, memory: 0 };
  const damagedLines = readLedger(machine, ({ event, charsBefore, charsAfter, tokensBefore, tokensAfter }) => {
    sums.netTokensSaved += tokensBefore - tokensAfter;
    if (event !== 'replace') {
      tokensSpent[event] += tokensAfter;
      return;
    }
    sums.calls++;
    sums.charsBefore += charsBefore;
    sums.charsAfter += charsAfter;
    sums.tokensSaved += tokensBefore - tokensAfter;
  });
  return { ...sums, charsSaved: sums.charsBefore - sums.charsAfter, tokensSpent, damagedLines };
}

function describe(totals: Totals): string[] {
  const { calls, charsBefore, charsAfter, charsSaved, tokensSaved, tokensSpent, netTokensSaved, damagedLines } = totals;
  const row = (label: string, count: number, remark = ''): string[] => [label, grouped(count).padStart(11), remark];
  return [
    ...columns([
      row('Calls shrunk', calls),
      row('Characters saved', charsSaved, calls > 0 ? `${grouped(charsBefore)} became ${grouped(charsAfter)}` : ''),
      row('Tokens saved', tokensSaved),
      row('  spent on rules', -tokensSpent.rules),
      row('  spent on reminders', -tokensSpent.reminder),
      row('  spent on re-reads', -tokensSpent.reread),
      row('  spent on nudges', -tokensSpent.nudge),
      row('  spent on memory', -tokensSpent.memory),
      row('Net tokens saved', netTokensSaved),
    ]),
    '',
    'Tokens are estimates, against what the client would have sent. Shorter replies are not measured.',
    ...(damagedLines > 0 ? [`Ledger lines that could not be read, and are left out: ${damagedLines}.`] : []),
  ];
}

export const stats: Subcommand = {
  name: 'stats',
  about: 'Show what was saved',
  flags: {},
  example: 'tersel stats --json',
  run: ({ machine, terminal }: Invocation) => {
    const totals = addUp(machine);
    terminal.report(totals, () => describe(totals));
    return 0;
  },
};
