import { findRuns, type Range } from '../kind.ts';
import { anyOf, groupBy, holdsCue, indentOf, matchLine, type Reducer, thinned } from '../reducer.ts';

/** The runtime and the test framework: never where the fault is. */
const RUNTIME = anyOf(
  /[ (]node:[\w/]+:\d|\((?:<anonymous>|native|index \d+)\)|[ (](?:internal\/|ext:)\S+:\d|<frozen |<internal:/,
  /node_modules\/(?:@?vitest|@?jest|expect|mocha|chai|ava|@?playwright|tinypool|ts-node|tsx)\b|site-packages\/(?:_pytest|pluggy)\//,
  /[\\/]lib[\\/]python\d[\d.]*[\\/](?!site-packages|dist-packages)|\/rustc\/[0-9a-f]+\/|\/(?:go|golang|[\w@.-]*go-?\d[\w.-]*|libexec|go\/[\d.]+(?:\/x64)?)\/src\/(?:runtime|testing|reflect)\//,
  /\bat (?:java\.\w+\/|jdk\.|javax?\.|sun\.|kotlin\.|scala\.|System\.|Xunit\.|NUnit\.|junit\.|org\.(?:junit|opentest4j|testng|gradle|apache\.(?:maven|tools))\.)/,
  /\/gems\/(?:rspec|minitest|rake|bundler)|\/lib\/ruby\/\d/,
);
const DEPENDENCY = anyOf(
  /[\\/ (](?:node_modules|site-packages|dist-packages|gems|vendor)[\\/]|\/pkg\/mod\/|\/\.cargo\/registry\//,
  /\bat (?:org\.(?:springframework|hibernate|apache|eclipse|mockito)|com\.(?:fasterxml|google|sun)|io\.(?:netty|grpc)|reactor|Microsoft)\./,
);

interface Style {
  /** A text without any of these has no such frame, and need not pay for compiling the patterns. */
  cues?: string[];
  /** The line that names the file. */
  place: RegExp;
  /** The line before it names the function, and belongs to the frame. */
  above?: RegExp;
  /** Deeper lines after it are its source. Such a trace lists the innermost frame last. */
  source?: true;
}

const STYLES: Style[] = [
  {
    cues: ['File "', ': in '],
    place: /^[\s|]*File ".*", line \d+|^(?:\S+\.py|<frozen .*>):\d+: in \S+$/,
    source: true,
  },
  { cues: ['.go:', '.s:'], place: /^\t\S+\.(?:go|s):\d+(?: \+0x\w+)?$/, above: /^\S.*\)$|^created by / },
  { cues: ['.rs:'], place: /^\s+at \S+\.rs:\d+/, above: /^\s+\d+: / },
  { place: /^\s+(?:at |❯ |from |# )\S.*(?::\d+|\))|^#\d+ \S.*\(\d+\)|^(?:\s+|# )\S+\.rb:\d+:in / },
  // Node's test runner leaves the "at" out.
  { place: /^\s+(?:(?:async |new )?[\w.<>#$]+ \(\S+(?::\d+:\d+|>| \d+)\)|node:\S+:\d+:\d+)$/ },
];

export function isFrameLine(line: string): boolean {
  return STYLES.some(({ cues, place }) => holdsCue(line, cues) && matchLine(place, line));
}

interface Frame {
  start: number;
  end: number;
  innermostLast: boolean;
  /** The line that names the file, and its index. */
  line: string;
  at: number;
}

/** Python draws a bar before each line of a group of exceptions. */
const depthOf = (line: string): number => indentOf(line.replace(/^( *)\|/, '$1 '));

function frameAt(styles: Style[], lines: readonly string[], at: number): Frame | undefined {
  const line = lines[at] ?? '';
  const style = styles.find(({ place }) => matchLine(place, line));
  if (!style) return undefined;
  let end = at + 1;
  while (style.source && depthOf(lines[end] ?? '') > depthOf(line)) end++;
  return {
    start: style.above && matchLine(style.above, lines[at - 1]) ? at - 1 : at,
    end,
    innermostLast: style.source === true,
    line,
    at,
  };
}

/** The stack traces, each with its innermost frame first. */
function findTraces(lines: readonly string[]): Frame[][] {
  const text = lines.join('\n');
  const styles = STYLES.filter(({ cues }) => holdsCue(text, cues));
  const traces: Frame[][] = [];
  for (const frame of lines.flatMap((_, at) => frameAt(styles, lines, at) ?? [])) {
    if (traces.at(-1)?.at(-1)?.end === frame.start) traces.at(-1)?.push(frame);
    else traces.push([frame]);
  }
  return traces.map((frames) => (frames[0]?.innermostLast ? frames.reverse() : frames));
}

const isOwn = ({ line }: Frame): boolean => !matchLine(RUNTIME, line) && !matchLine(DEPENDENCY, line);

/** The index of each trace's innermost frame in the project. A place that many traces share is given once. */
export function findOwnFrames(lines: readonly string[]): number[] {
  const frames = findTraces(lines).flatMap((trace) => trace.find(isOwn) ?? []);
  return [...groupBy(frames, ({ line }) => line).values()].map(([first]) => first?.at ?? 0);
}

/** The innermost frame outside the runtime says which dependency threw. */
function foreignFrames(trace: Frame[]): Frame[] {
  const threw = trace.find(({ line }) => !matchLine(RUNTIME, line));
  return trace.filter((frame) => frame !== threw && !isOwn(frame));
}

/** Drops the frames that are not the project's own. Messages and causes are not frames, so they all stay. */
export const dropLibraryFrames: Reducer = (lines) => {
  const out: (string | string[])[] = [...lines];
  for (const { start, end, line } of findTraces(lines).flatMap(foreignFrames)) {
    out.fill([], start, end);
    // Node prints an error's properties in braces that open on its last frame.
    if (line.endsWith(' {')) out[start] = `${' '.repeat(Math.max(0, indentOf(line) - 4))}{`;
  }
  return thinned(lines, out.flat(), 'library stack frames');
};

/** Goroutines in one state with one stack are shown once. */
export const foldGoroutines: Reducer = (lines) => {
  const stacks = findRuns(lines, 3, Boolean).filter(({ start }) => /^goroutine \d+ /.test(lines[start] ?? ''));
  const keyOf = ({ start, end }: Range): string =>
    lines
      .slice(start, end)
      .join('\n')
      .replace(/^goroutine \d+ [^[]*|\([^()\n]*\)$/gm, '');
  const out: (string | string[])[] = [...lines];
  for (const [first, ...others] of groupBy(stacks, keyOf).values()) {
    if (!first || others.length < 2) continue;
    out[first.start] += ` [+${others.length} goroutines in this state at these places, arguments aside]`;
    for (const { start, end } of others) out.fill([], start, end);
  }
  return thinned(lines, out.flat(), 'equal goroutines');
};

export const NUMBERED_FRAME = /^#\d+ .* at (\S+:\d+)$/;

/** A debugger lists every level of a recursion. The two ends stay. */
export const foldRecursion: Reducer = (lines) => {
  const places = lines.map((line) => matchLine(NUMBERED_FRAME, line)?.[1]);
  const out: string[] = [];
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    while (places[at] && places[end] === places[at]) end++;
    if (end - at > 4) out.push(`${lines[at]} [+${end - at - 2} frames at this place]`, lines[end - 1] ?? '');
    else out.push(...lines.slice(at, end));
  }
  return thinned(lines, out, 'recursive stack frames');
};
