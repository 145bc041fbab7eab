import { argsOf, type Command, runs } from '../command/parse.ts';
import { applyFilter } from '../filters/apply.ts';
import type { Filter } from '../filters/schema.ts';
import { selectFilters } from '../filters/select.ts';
import { type Kind, type Part, type Span, spansOf } from '../kind.ts';
import { isBrokenJson } from '../reducers/broken-json.ts';
import { isBlame } from '../reducers/git/blame.ts';
import { isPage } from '../reducers/html.ts';
import { findPrefixed } from '../reducers/prefixed.ts';
import { holdsDiagnostics, holdsStackTrace, looksLikeReport } from '../reducers/report.ts';
import { isTestCommand, isTestRun, showsTests } from '../reducers/tests/detect.ts';
import { isStandIn } from '../stand-ins.ts';
import type { Origin } from '../types.ts';
import { findCompared } from './compared.ts';
import { findListings, looksLikeData } from './listings.ts';
import { findLogs } from './log.ts';
import { findSource, looksLikeDocument, looksLikeSource } from './source.ts';

const NO_COMMAND: Command = { pipelines: [], variables: new Map() };
const FETCHERS = ['curl', 'wget', 'http', 'https', 'xh', 'invoke-webrequest', 'iwr'];

/** A page that a server sent is read for its text. A page that a repository holds is source. */
function fetchesPage({ command, tool }: Origin): boolean {
  const fromRepository = argsOf(command).some((arg) => /[/.]raw[./]/.test(arg));
  return tool === 'web' || (runs(command, ...FETCHERS) && !fromRepository);
}

/** Pages and agents' answers are prose. They may quote a report, but they are none. */
const isProse = ({ tool }: Origin): boolean => tool === 'web' || tool === 'agent';

/** Whether the output has the shape of a tool that the command runs, or ends as a test run does. */
function isVouchedReport(lines: readonly string[], { command, filters, failed }: Origin): boolean {
  if (failed && (showsTests(lines) || holdsStackTrace(lines) || holdsDiagnostics(lines, true))) return true;
  if (showsTests(lines.slice(-12).filter((line) => !/["'`;]/.test(line)))) return true;
  const named = filters.filter((filter) => runs(command, ...filter.commands));
  const isMostlyNoise = (filter: Filter): boolean => applyFilter(filter, lines).length < lines.length / 2;
  return selectFilters(named, NO_COMMAND, lines).length > 0 || named.some(isMostlyNoise);
}

/** Whether the text is a file's content. Reports and searches quote code too, and are none. */
export function isSource(lines: readonly string[], origin: Origin): boolean {
  if (origin.searches || isTestCommand(origin.command) || isBrokenJson(lines) || isBlame(lines)) return false;
  if (fetchesPage(origin) && isPage(lines)) return false;
  const looksSo = looksLikeSource(lines) || (!isProse(origin) && looksLikeDocument(lines));
  return looksSo && !isVouchedReport(lines, origin);
}

function isReport(lines: readonly string[], origin: Origin): boolean {
  if (isTestRun(origin.command, lines)) return true;
  return selectFilters(origin.filters, origin.command, lines).length > 0 || looksLikeReport(lines, origin.failed);
}

/** The kinds that take all of a text, and leave no stretch of it to another. */
function wholeKind(lines: readonly string[], origin: Origin, mayBePrefixed: boolean): Kind | undefined {
  if (isBlame(lines)) return 'blame';
  if (isBrokenJson(lines) && !origin.searches) return 'cut-json';
  if (fetchesPage(origin) && isPage(lines)) return 'page';
  const prefixed = mayBePrefixed && !origin.searches && !isProse(origin) && findPrefixed(lines).length > 0;
  return prefixed ? 'prefixed' : undefined;
}

/** Where spans overlap, the one that comes first in the list wins. */
function withoutOverlaps(spans: readonly Span[], lineCount: number): Span[] {
  const taken = new Uint8Array(lineCount);
  const apart = spans.filter(({ start, end }) => {
    if (taken.subarray(start, end).includes(1)) return false;
    taken.fill(1, start, end);
    return true;
  });
  return apart.sort((a, b) => a.start - b.start);
}

function findHitLines(lines: readonly string[]): Span[] {
  return lines.flatMap((line, start) =>
    /^[^\s:]+[:-]\d+[:-]/.test(line) ? { kind: 'source', start, end: start + 1 } : [],
  );
}

/** What is known of text that a step has taken out of a JSON report, or from behind a prefix. */
interface Known {
  unwrapped?: boolean;
  tests?: boolean;
}

/** Decides what a text is, and which stretches of it are something else. */
export function recogniseText(lines: string[], origin: Origin, known: Known = {}): Part {
  // Output with a null character is binary, and its lines could be taken for stand-ins.
  if (lines.some(isStandIn)) return { kind: 'unknown', lines, guessed: true };
  const whole = wholeKind(lines, origin, !known.unwrapped);
  if (whole) return { kind: whole, lines };
  const { command, searches, failed } = origin;
  if (searches && !isTestCommand(command)) {
    const paths = findListings(lines, origin).filter(({ kind }) => kind === 'paths');
    return { kind: 'hits', lines, spans: paths };
  }
  const report = known.tests || (!isProse(origin) && isReport(lines, origin));
  const tests = known.tests || (report && isTestRun(command, lines));
  const crashed = failed && !tests && holdsStackTrace(lines);
  const spans = withoutOverlaps(
    [
      ...spansOf('compared', findCompared(lines, tests)),
      ...(searches ? findHitLines(lines) : []),
      ...spansOf('source', findSource(lines)),
      ...spansOf('log', findLogs(lines, { command, crashed })),
      ...(tests || isProse(origin) ? [] : findListings(lines, origin)),
    ],
    lines.length,
  );
  if (report) return { kind: 'report', lines, spans };
  const logged = spans.reduce((sum, { kind, start, end }) => sum + (kind === 'log' ? end - start : 0), 0);
  return { kind: logged < lines.length / 2 && looksLikeData(lines) ? 'data' : 'unknown', lines, spans, guessed: true };
}
