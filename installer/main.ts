import { errorCode } from '../hooks/platform/files.ts';
import { currentMachine } from '../hooks/platform/machine.ts';
import { parseArgs } from './cli/args.ts';
import { explain, UsageError } from './cli/errors.ts';
import { mainHelp, subcommandHelp } from './cli/help.ts';
import { ownCommand, withScriptCommand } from './cli/own-command.ts';
import { openTerminal, warn } from './cli/terminal.ts';
import { EVERYDAY, SUBCOMMANDS } from './commands/index.ts';
import { updateNotice } from './install/program/newer-version.ts';
import { VERSION } from './install/program/program.ts';

/** Only these show the update notice. The other subcommands mostly serve models and scripts, which should not wait. */
const NOTICE_AFTER = ['install', 'update', 'clients', 'doctor', 'stats'];

async function main(argv: string[]): Promise<number> {
  const { subcommand, named, flags, operands } = parseArgs(argv, SUBCOMMANDS);
  const machine = currentMachine();
  const color = process.stdout.isTTY && !flags.has('no-color') && !machine.env.NO_COLOR && machine.env.TERM !== 'dumb';
  const terminal = openTerminal({ color, json: flags.has('json') });
  if (flags.has('help')) terminal.print(...(named ? subcommandHelp(subcommand) : mainHelp(EVERYDAY)));
  else if (flags.has('version')) terminal.report({ version: VERSION }, () => [VERSION]);
  else {
    const status = await subcommand.run({
      machine,
      terminal,
      operands,
      has: (flag) => flags.has(flag),
      values: (flag) => flags.get(flag) ?? [],
      value: (flag) => flags.get(flag)?.at(-1),
      get program() {
        return ownCommand(machine);
      },
    });
    const forPeople =
      NOTICE_AFTER.includes(subcommand.name) && !['json', 'check', 'dry-run'].some((one) => flags.has(one));
    const notice = forPeople && updateNotice(machine);
    if (notice) console.error(notice);
    return status;
  }
  return 0;
}

process.stdout.on('error', (error) => {
  // The reader has closed the pipe, as `head` does.
  if (errorCode(error) !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error) => {
    warn(withScriptCommand(explain(error), currentMachine('.')));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  },
);
