import { kindOfTool } from '../../clients/shared/find-tool.ts';
import { posixQuote } from '../../clients/shared/install/quote.ts';
import { DEFAULT_OPTIONS, type Options } from '../../hooks/compress/options.ts';
import { errorText, parseJson } from '../../hooks/platform/files.ts';
import { parseJsonc } from '../../hooks/platform/jsonc/parse.ts';
import { SCHEMA, type SettingKey } from '../../hooks/settings/schema.ts';
import { asFields, asText, isObject } from '../../hooks/values.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { suggestion } from '../cli/errors.ts';
import { warn } from '../cli/terminal.ts';
import { readInput } from './shared/input.ts';
import { describeOutcome, type OutputToShrink, shrinkAlone } from './shared/shrink-alone.ts';

/** A value and the line that it starts on, or the error that says why there is none and the line of the mistake. */
type Placed = [line: number, value: unknown];

function parse(text: string, line: number): Placed[] {
  const strict = parseJson(text);
  if (strict !== undefined) return [strict].flat().map((value) => [line, value]);
  // The slower parser takes comments and trailing commas too, and knows where a mistake is.
  try {
    const value = parseJsonc(text, { arrays: true })?.value;
    return value ? [value].flat().map((one) => [line, one]) : [];
  } catch (error) {
    const [, within = 1, cause] = /^line (\d+), (.*)/s.exec(errorText(error)) ?? [];
    return [[line + Number(within) - 1, new Error(`it is not a JSON object (${cause})`)]];
  }
}

/** One document over any number of lines, or else one on each line. An array stands for its items. */
export function readValues(text: string): Placed[] {
  const whole = parse(text, 1);
  // A line that holds only an opening bracket starts a document, whose other lines would each be an error.
  if (!(whole[0]?.[1] instanceof Error) || /^\s*[[{][ \t]*[\r\n]/.test(text)) return whole;
  return text.split(/\r\n?|\n/).flatMap((line, at) => parse(line, at + 1));
}

function readOptions(given: unknown): Partial<Options> & { raw?: boolean } {
  if (given === undefined || given === null) return {};
  if (!isObject(given)) throw new Error('"options" must be an object');
  const entries = Object.entries(given).flatMap(([name, value]) => {
    if (name === 'raw') return [[name, value === true]];
    if (!Object.hasOwn(DEFAULT_OPTIONS, name)) {
      const known = Object.keys(DEFAULT_OPTIONS);
      warn(`the option "${name}" is ignored. ${suggestion(name, known) ?? `The options are: ${known.join(', ')}.`}`);
      return [];
    }
    const { read, expects } = SCHEMA[`compress.${name}` as SettingKey];
    if (read(value) === undefined) throw new Error(`the option "${name}" must be ${expects}`);
    return [[name, read(value)]];
  });
  return Object.fromEntries(entries);
}

function readRequest(value: unknown): OutputToShrink {
  if (value instanceof Error) throw value;
  if (!isObject(value)) throw new Error('it is not a JSON object');
  const call = isObject(value.input) ? { session: value.session, ...value.input } : value;
  const { toolName, command, argv, exitCode, session, combinedText, output = combinedText } = asFields(call);
  if (typeof output !== 'string') throw new Error('it needs "output", a string');
  const name = asText(toolName) || 'Bash';
  const typed = asText(command) || (Array.isArray(argv) ? argv.map(String).map(posixQuote).join(' ') : '');
  const { raw, ...options } = readOptions(value.options);
  return {
    result: {
      kind: kindOfTool(name),
      toolName: name,
      command: typed,
      exitCode: typeof exitCode === 'number' ? exitCode : undefined,
      output,
    },
    session: session === undefined || session === null ? undefined : String(session),
    options: raw ? { bypass: ['*'] } : options,
  };
}

async function run(invocation: Invocation): Promise<number> {
  const { machine, terminal } = invocation;
  const { name, text } = await readInput(invocation);
  let status = 0;
  // A bad line gets an answer too, so that the answers stay in step with the calls.
  for (const [line, value] of readValues(text)) {
    try {
      const request = readRequest(value);
      terminal.print(JSON.stringify(describeOutcome(request.result, await shrinkAlone(machine, request))));
    } catch (error) {
      const message = `${name}, line ${line}: ${errorText(error)}. See: tersel reduce-json --help`;
      warn(message);
      terminal.print(JSON.stringify({ error: message }));
      status = 1;
    }
  }
  return status;
}

export const reduceJson: Subcommand = {
  name: 'reduce-json',
  about: 'Shrink tool calls given as JSON or JSON Lines, and answer a line each',
  operands: '[file]',
  maxOperands: 1,
  flags: {},
  example: `echo '{"toolName":"Bash","command":"make","exitCode":0,"output":"done"}' | tersel reduce-json`,
  run,
};
