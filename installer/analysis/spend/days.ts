import { DAY_MS } from '../../../hooks/platform/time.ts';
import { UsageError } from '../../cli/errors.ts';

export interface Calendar {
  timezone: string;
  /** Returns the day of a time, as YYYY-MM-DD. */
  dayOf: (time: number) => string;
}

/** Every zone's day starts on a quarter of an hour. */
const QUARTER_MS = 900_000;

function formatIn(timeZone: string | undefined): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  } catch {
    throw new UsageError(`--timezone ${timeZone} is not a time zone. Give a name such as UTC or Europe/Paris.`);
  }
}

export function calendarOf(timezone: string | undefined): Calendar {
  const format = formatIn(timezone);
  // Formatting is slow, and neighbouring entries mostly share their quarter of an hour.
  let latest = { quarter: Number.NaN, day: '' };
  const dayOf = (time: number): string => {
    const quarter = Math.floor(time / QUARTER_MS);
    if (quarter !== latest.quarter) {
      const [month, date, year] = format.format(time).match(/\d+/g) ?? [];
      latest = { quarter, day: `${year}-${month}-${date}` };
    }
    return latest.day;
  };
  return { timezone: format.resolvedOptions().timeZone ?? 'UTC', dayOf };
}

const dateAt = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** The first day that `--since` asks for. `7d` is seven days of which today is the last. */
export function firstDay(since: string, today: string): string {
  const [, count, unit] = /^([1-9]\d{0,3})([dw])$/.exec(since === 'today' ? '1d' : since) ?? [];
  if (count) return dateAt(Date.parse(today) - (Number(count) * (unit === 'w' ? 7 : 1) - 1) * DAY_MS);
  const time = /^\d{4}-\d\d-\d\d$/.test(since) ? Date.parse(since) : Number.NaN;
  if (Number.isNaN(time) || dateAt(time) !== since)
    throw new UsageError(`--since ${since} is not a day. Give a date as YYYY-MM-DD, or today, 7d or 4w.`);
  return since;
}
