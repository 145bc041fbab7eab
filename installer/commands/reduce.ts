import { OWN_CUTS } from '../../clients/cuts.ts';
import type { ToolResult } from '../../hooks/compress/types.ts';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { type Invocation, type Subcommand, wholeNumber } from '../cli/command.ts';
import { clientById } from '../install/record/selection.ts';
import { readInput } from './shared/input.ts';
import { describeOutcome, shrinkAlone } from './shared/shrink-alone.ts';

function envelopeFor({ machine, value }: Invocation, result: ToolResult): ResultEnvelope {
  const named = value('client');
  if (named === undefined) return { result };
  const cut = OWN_CUTS.get(clientById(named).id);
  if (cut) return cut(machine, result);
  throw new Error(
    `How ${named} cuts a command's output is not known. Name one of: ${[...OWN_CUTS.keys()].join(', ')}.`,
  );
}

async function run(invocation: Invocation): Promise<number> {
  const { machine, terminal, value, has } = invocation;
  const exitCode = wholeNumber(invocation, 'exit-code');
  const { bytes, text: output } = await readInput(invocation);
  const { result, accept } = envelopeFor(invocation, {
    kind: 'shell',
    toolName: 'Bash',
    command: value('command') ?? '',
    exitCode,
    output,
  });
  const outcome = await shrinkAlone(machine, {
    result,
    accept: accept && ((text) => accept(text, text)),
    uncounted: true,
    options: has('lossless') ? { lossless: true } : {},
  });
  if (has('json')) terminal.report(describeOutcome(result, outcome), () => []);
  else process.stdout.write(outcome.action === 'keep' ? (result.baseline ?? bytes) : `${outcome.text}\n`);
  return 0;
}

export const reduce: Subcommand = {
  name: 'reduce',
  aliases: ['filter'],
  about: 'Shrink a saved output, or standard input, as a hook would',
  operands: '[file]',
  maxOperands: 1,
  flags: {
    client: { about: "Show what this client's model would get, after the client's own cut", value: '<id>' },
    command: { about: 'The command that printed it', value: '<text>' },
    'exit-code': { about: 'The status that the command ended with', value: '<number>' },
    lossless: { about: 'Only restate, and drop nothing' },
  },
  example: 'npm test 2>&1 | tersel reduce --command "npm test"',
  run,
};
