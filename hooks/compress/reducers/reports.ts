import { plural } from '../shape.ts';
import { describeAll } from './diagnostics/group.ts';
import type { Diagnostic } from './diagnostics/parse.ts';

/** The JSON reports of test runners and linters, turned into the text that the other reducers know. */

// biome-ignore lint/suspicious/noExplicitAny: each reader checks the shape that it relies on, and a throw declines.
type Json = any;

const isText = (value: unknown): value is string => typeof value === 'string';
const all = (list: unknown, test: (item: Json) => unknown): list is Json[] =>
  Array.isArray(list) && list.length > 0 && list.every((item) => item && test(item));
const tally = (counts: Json, wanted: RegExp): string =>
  Object.entries(counts)
    .filter(([key, value]) => wanted.test(key) && typeof value !== 'object')
    .map(([key, value]) => `${key}: ${value}`)
    .join(', ');

function finding(file: string, line: unknown, column: unknown, ...words: unknown[]): Diagnostic {
  const [message = '', ...notes] = words
    .filter((word) => word !== undefined && word !== null)
    .join(' ')
    .split('\n');
  return {
    file,
    position: [line, column].map((part) => (part === undefined || part === null ? '' : `:${part}`)).join(''),
    message,
    notes,
    details: notes,
  };
}

function findings(diagnostics: Diagnostic[]): string[] | undefined {
  return diagnostics.length > 0 ? [...describeAll(diagnostics), plural(diagnostics.length, 'finding')] : undefined;
}

/** Tests run side by side, and only a field of the event says whose line it is. */
function withTestName({ Test, Output = '' }: Json, at: number, events: Json[]): string {
  const previous = events[at - 1];
  const isNamed = !Test || /^(?:===|\s*--- [A-Z]+:|$)/.test(Output) || (previous?.Test === Test && previous.Output);
  return isNamed ? Output : `=== NAME  ${Test}\n${Output}`;
}

/** `go test -json` and `cargo --message-format=json` wrap the text that they would have printed. */
function events(documents: Json): string[] | undefined {
  if (all(documents, (event) => isText(event.Action) && isText(event.Package ?? event.ImportPath))) {
    const packages = [...new Set(documents.map((event) => event.Package))];
    const textOf = (name: unknown): string =>
      documents
        .filter((event) => event.Package === name)
        .map(withTestName)
        .join('');
    return packages.length <= 500 ? [packages.map(textOf).join('')] : undefined;
  }
  if (!all(documents, (event) => /^(?:compiler-|build-)/.test(event.reason))) return undefined;
  const said = documents.map(
    (event) => event.message?.rendered ?? (event.reason === 'build-finished' ? JSON.stringify(event) : ''),
  );
  return [said.join('')];
}

/** Jest and Vitest. */
function suites(report: Json): string[] | undefined {
  if (
    typeof report.numTotalTests !== 'number' ||
    !all(report.testResults, (suite) => Array.isArray(suite.assertionResults))
  )
    return undefined;
  const failures = report.testResults.flatMap((suite: Json) => {
    const failed = suite.assertionResults.filter((test: Json) => test.status === 'failed');
    if (failed.length === 0 && suite.status === 'failed') return [`FAIL  ${suite.name}`, suite.message];
    return failed.flatMap((test: Json) => [`FAIL  ${suite.name} > ${test.fullName}`, ...test.failureMessages]);
  });
  const tests = report.testResults.flatMap((suite: Json) => suite.assertionResults);
  const others = tests.filter((test: Json) => !/^(?:passed|failed)$/.test(test.status));
  return [
    ...others.map((test: Json) => `${test.status}: ${test.fullName}`),
    ...failures,
    tally(report, /^num|^success$/),
  ];
}

function mocha({ stats, failures, passes, pending = [] }: Json): string[] | undefined {
  if (typeof stats?.passes !== 'number' || !Array.isArray(failures) || !Array.isArray(passes)) return undefined;
  const describe = ({ fullTitle, file, err }: Json): string[] => [
    `FAIL  ${file} > ${fullTitle}`,
    err.stack ?? err.message,
    tally(err, /^(?:expected|actual)$/),
  ];
  return [
    ...pending.map((test: Json) => `pending: ${test.fullTitle}`),
    ...failures.flatMap(describe),
    tally(stats, /^(?:tests|passes|pending|failures)$/),
  ];
}

function playwright({ config, suites: roots, stats, errors = [] }: Json): string[] | undefined {
  if (!config || !Array.isArray(roots) || typeof stats?.unexpected !== 'number') return undefined;
  const specsOf = (suite: Json): Json[] => [...suite.specs, ...(suite.suites ?? []).flatMap(specsOf)];
  const describe = ({ file, line, title, tests }: Json): string[] => [
    `FAIL  ${file}:${line} > ${title}`,
    ...tests.flatMap((test: Json) => test.results.at(-1)?.errors.map((error: Json) => error.message) ?? []),
  ];
  const specs = roots.flatMap(specsOf);
  const failed = specs.filter((spec) => !spec.ok);
  const doubtsOf = ({ title, tests }: Json): string[] =>
    tests.flatMap(({ status }: Json) => (/^(?:skipped|flaky)$/.test(status) ? `${status}: ${title}` : []));
  return [
    ...specs.flatMap(doubtsOf),
    ...errors.map((error: Json) => error.message),
    ...failed.flatMap(describe),
    tally(stats, /expected$|skipped|flaky/),
  ];
}

function rspec({ examples, summary_line, messages = [] }: Json): string[] | undefined {
  if (!isText(summary_line) || !Array.isArray(examples)) return undefined;
  const describe = ({ full_description, file_path, line_number, exception }: Json): string[] => [
    `FAIL  ${file_path}:${line_number} > ${full_description}`,
    `${exception.class}: ${exception.message}`,
    ...(exception.backtrace ?? []).map((frame: string) => `  # ${frame}`),
  ];
  const pending = examples.filter((one) => one.status === 'pending').map((one) => `pending: ${one.full_description}`);
  return [
    ...messages,
    ...pending,
    ...examples.filter((one) => one.status === 'failed').flatMap(describe),
    summary_line,
  ];
}

const SEVERITIES = [undefined, 'warning', 'error'];

/** ESLint, Stylelint and RuboCop list files with their findings. */
function filesWithFindings(report: Json): string[] | undefined {
  const files = report.files ?? report;
  const listOf = (file: Json): unknown => file.messages ?? file.warnings ?? file.offenses;
  if (!all(files, (file) => isText(file.filePath ?? file.source ?? file.path) && Array.isArray(listOf(file))))
    return undefined;
  const rows = files.flatMap((file) =>
    (listOf(file) as Json[]).map((one) => ({
      ...one.location,
      ...one,
      file: file.filePath ?? file.path ?? file.source,
    })),
  );
  if (!all(rows, (one) => one.severity !== undefined && isText(one.message ?? one.text))) return undefined;
  return findings(
    rows.map((one) =>
      finding(
        one.file,
        one.line,
        one.column,
        SEVERITIES[one.severity] ?? one.severity,
        one.message ?? one.text,
        one.ruleId ?? one.cop_name,
      ),
    ),
  );
}

/** Ruff, Pylint, ShellCheck, Hadolint and mypy list findings with their files. */
function flatFindings(rows: Json): string[] | undefined {
  const fileOf = (one: Json): unknown => one.filename ?? one.file ?? one.path;
  const lineOf = (one: Json): unknown => one.location?.row ?? one.line;
  const columnOf = (one: Json): unknown => one.location?.column ?? one.column;
  const isFinding = (one: Json): boolean =>
    isText(fileOf(one)) &&
    isText(one.message) &&
    [lineOf(one), columnOf(one)].every(Number.isInteger) &&
    ('code' in one || 'symbol' in one);
  if (!all(rows, isFinding)) return undefined;
  return findings(
    rows.map((one) =>
      finding(
        fileOf(one) as string,
        lineOf(one),
        columnOf(one),
        one.level ?? one.severity,
        one.code ?? one['message-id'],
        one.message,
        one.symbol,
      ),
    ),
  );
}

/** `undefined` unless the lines are a report that is known in full. Other JSON is data, and is kept losslessly. */
export function readReport(lines: readonly string[]): string[] | undefined {
  if (
    !/"(?:Action|reason|numTotalTests|numFailedTests|stats|config|examples|filePath|severity|column|offenses)"/.test(
      lines.slice(0, 40).join('').slice(0, 4000),
    )
  )
    return undefined;
  try {
    const stream = lines.length > 1 && lines.every((line) => line.startsWith('{') && line.endsWith('}'));
    const report = stream ? lines.map((line) => JSON.parse(line)) : JSON.parse(lines.join('\n'));
    for (const read of [events, suites, mocha, playwright, rspec, filesWithFindings, flatFindings]) {
      const pieces = read(report);
      if (pieces) return pieces.join('\n').split('\n');
    }
    return undefined;
  } catch {
    return undefined;
  }
}
