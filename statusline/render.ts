import type { Status } from './status.ts';
import { fitted, widthOf } from './text.ts';

export interface View extends Status {
  /** `error` when tersel's settings cannot be read, which stops its hooks too. */
  mode: 'on' | 'off' | 'error';
  /** In this conversation, net of what tersel added. A loss is negative. */
  dollarsSaved?: number;
  branch?: string;
  carry?: boolean;
}

interface Segment {
  text: string;
  /** Its form on a narrow line. */
  short?: string;
  colour?: number;
  /** The lowest goes first when the line is too narrow. */
  priority: number;
}

const DIM = 2;
const RED = 31;
const GREEN = 32;
const YELLOW = 33;
const BADGES = { on: ['[tersel]', GREEN], off: ['[tersel off]', DIM], error: ['[tersel: run doctor]', RED] } as const;
const NAME_WIDTH = 28;
const GAP = '  ';

function gaugeColour(percent: number): number {
  if (percent >= 80) return RED;
  return percent >= 50 ? YELLOW : GREEN;
}

function gauge(name: string, percent: number | undefined, cells: number, priority: number): Segment | undefined {
  if (percent === undefined) return undefined;
  const used = Math.floor(Math.min(100, Math.max(0, percent)));
  const full = Math.round((used / 100) * cells);
  return {
    text: `${name} ${'█'.repeat(full)}${'░'.repeat(cells - full)} ${used}%`,
    short: `${name} ${used}%`,
    colour: gaugeColour(used),
    priority,
  };
}

/** The rules alone cost every conversation a little, which is not worth a place on the line. */
const LEAST_DOLLARS = 0.01;

function saving(amount = 0): Segment | undefined {
  if (Math.abs(amount) < LEAST_DOLLARS) return undefined;
  const size = `~$${Math.abs(amount).toFixed(2)}`;
  return amount > 0 ? { text: `saved ${size}`, priority: 5 } : { text: `lost ${size}`, colour: RED, priority: 5 };
}

function segmentsOf(view: View): Segment[] {
  const [badge, colour] = BADGES[view.mode];
  const named = (name: string | undefined, priority: number): Segment | undefined =>
    name ? { text: fitted(name, NAME_WIDTH), colour: DIM, priority } : undefined;
  return [
    { text: badge, colour, priority: 8 },
    gauge('ctx', view.contextPercent, 10, 7),
    view.carry ? { text: '/carry would save', short: '/carry', colour: YELLOW, priority: 6 } : undefined,
    named(view.model, 2),
    saving(view.dollarsSaved),
    gauge('5h', view.fiveHourPercent, 5, 4),
    gauge('7d', view.sevenDayPercent, 5, 3),
    named(view.branch, 1),
  ].filter((segment) => segment !== undefined);
}

/** One line of at most `width` cells. The least important segments are shortened first, and then left out. */
export function render(view: View, width: number, coloured: boolean): string {
  const segments = segmentsOf(view);
  const fits = (): boolean => widthOf(segments.map(({ text }) => text).join(GAP)) <= width;
  const byPriority = [...segments].sort((a, b) => a.priority - b.priority);
  for (const segment of byPriority) if (!fits()) segment.text = segment.short ?? segment.text;
  for (const segment of byPriority) {
    if (fits()) break;
    if (segments.length > 1) segments.splice(segments.indexOf(segment), 1);
    else segment.text = fitted(segment.text, width);
  }
  return segments.map(({ text, colour }) => (coloured && colour ? `\x1b[${colour}m${text}\x1b[0m` : text)).join(GAP);
}
