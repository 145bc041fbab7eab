import { printable } from '../../../statusline/text.ts';
import type { Grouping } from '../spend/groups.ts';
import { groupsOf, type Report, type Row } from '../stats/report.ts';

/** A spreadsheet runs a cell that starts like a formula, even a quoted one, and some split on semicolons. */
function textCell(text: string): string {
  const safe = printable(text).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]|^\s|\s$/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

const HEAD = 'by,name,calls,tokens_saved,tokens_spent,net_tokens_saved';

function cellsOf(by: string, row: Omit<Row, 'rereads'>): (string | number)[] {
  return [by, textCell(row.name), row.calls, row.tokensSaved, row.tokensSpent, row.netTokensSaved];
}

/** One table. With groupings it has their rows, with dollars. Without, it has the total and the usual groups. */
export function toCsv(report: Report, groupings: readonly Grouping[]): string[] {
  const groups = { ...groupsOf(report), command: report.byCommand };
  if (groupings.length > 0) {
    const rows = groupings.flatMap((by) =>
      groups[by].map((row) => [...cellsOf(by, row), row.dollarsSaved, row.dollarsSpent]),
    );
    return [`${HEAD},dollars_saved,dollars_spent`, ...rows.map((cells) => cells.join())];
  }
  const total = { ...report, name: 'all', tokensSpent: report.tokensSaved - report.netTokensSaved };
  const rows = (['day', 'client', 'project', 'command'] as const).flatMap((by) =>
    groups[by].map((row) => cellsOf(by, row)),
  );
  return [HEAD, ...[cellsOf('total', total), ...rows].map((cells) => cells.join())];
}
