import { constants } from 'node:os';
import { UsageError } from '../../installer/cli/errors.ts';
import { loadArms } from './arms.ts';
import { clientVersion } from './client.ts';
import { digest } from './files.ts';
import { readOptions, USAGE } from './options.ts';
import { report } from './report.ts';
import { loadResults } from './results.ts';
import { runSuite, type Stop } from './run.ts';
import { checkTempFolder } from './workspace.ts';

const ENDINGS: Record<Stop, { status: number; advice: string }> = {
  finished: { status: 0, advice: 'Finished.' },
  errors: { status: 1, advice: 'Some runs gave no result; "lost" has the causes. Run the same command to retry them.' },
  cap: { status: 3, advice: 'Stopped at the spending cap. Run again with a higher --cap to go on.' },
};

async function main(argv: string[]): Promise<number> {
  if (argv.includes('--help')) {
    console.log(USAGE);
    return 0;
  }
  const options = readOptions(argv, process.env);
  checkTempFolder();
  const arms = loadArms(options.rules, options.suite === 'conversations');
  const results = loadResults(options.out, {
    suite: options.suite,
    tasks: digest(options.tasks),
    model: options.model,
    client: await clientVersion(options.client),
    endpoint: options.baseUrl ? 'custom' : 'default',
    runCap: options.runCap,
    maxTurns: options.maxTurns,
    arms: Object.fromEntries(arms.map(({ name, fingerprint }) => [name, fingerprint])),
  });
  const { status, advice } = ENDINGS[await runSuite(results, arms, options)];
  console.log(`${report(results)}\nRaw results: ${options.out}\n${advice}`);
  return status;
}

// An orderly exit ends the client, which is in another process group, and removes its home.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

main(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error: Error) => {
    console.error(`error: ${error.message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  },
);
