import { DAY_MS } from '../../../hooks/platform/time.ts';
import { UsageError } from '../../cli/errors.ts';
import { entryOf } from '../figures.ts';

export interface Calendar {
  zoneName: () => string;
  /** Returns the day of a time, as YYYY-MM-DD. */
  dayOf: (time: number) => string;
  /** Returns the time of day, as HH:MM. */
  clockOf: (time: number) => string;
}

/** Every zone's day starts on a quarter of an hour. */
const QUARTER_MS = 900_000;

function formatIn(timeZone: string): Intl.DateTimeFormat {
  const date = { year: 'numeric', month: '2-digit', day: '2-digit' } as const;
  try {
    return new Intl.DateTimeFormat('en-US', {
      timeZone,
      ...date,
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    });
  } catch {
    throw new UsageError(`--timezone ${timeZone} is not a time zone. Give a name such as UTC or Europe/Paris.`);
  }
}

/** As YYYY-MM-DDTHH:MM. */
function localTime(time: number, format: Intl.DateTimeFormat | undefined): string {
  if (!format) return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  const [month, date, year, hour, minute] = format.format(time).match(/\d+/g) ?? [];
  return `${year}-${month}-${date}T${hour}:${minute}`;
}

/** Starting `Intl` takes as long as adding up a month's spend, so the machine's own zone does without it. */
export function calendarOf(timezone: string | undefined): Calendar {
  const format = timezone === undefined ? undefined : formatIn(timezone);
  const days = new Map<number, string>();
  const dayAt = (quarter: number): string => localTime(quarter * QUARTER_MS, format).slice(0, 10);
  return {
    zoneName: () => (format ?? new Intl.DateTimeFormat()).resolvedOptions().timeZone ?? 'UTC',
    dayOf: (time) => entryOf(days, Math.floor(time / QUARTER_MS), dayAt),
    clockOf: (time) => localTime(time, format).slice(11, 16),
  };
}

const dateAt = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** A week is named by its Monday. */
export function weekOf(day: string): string {
  const start = new Date(day);
  return dateAt(start.getTime() - ((start.getUTCDay() + 6) % 7) * DAY_MS);
}

/** The first day that `--since` asks for. `7d` is seven days of which today is the last. */
export function firstDay(since: string, today: string): string {
  const [, count, unit] = /^([1-9]\d{0,3})([dw])$/.exec(since === 'today' ? '1d' : since) ?? [];
  if (count) return dateAt(Date.parse(today) - (Number(count) * (unit === 'w' ? 7 : 1) - 1) * DAY_MS);
  const time = /^\d{4}-\d\d-\d\d$/.test(since) ? Date.parse(since) : Number.NaN;
  if (Number.isNaN(time) || dateAt(time) !== since)
    throw new UsageError(`--since ${since} is not a day. Give a date as YYYY-MM-DD, or today, 7d or 4w.`);
  return since;
}
