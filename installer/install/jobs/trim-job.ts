import type { Artifact } from '../../../clients/types.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { sameValue } from '../../../hooks/platform/jsonc/edit.ts';
import { inFile } from '../../../hooks/platform/jsonc/parse.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { ownCommand } from '../../cli/own-command.ts';
import { holdsEntry } from '../edits/json.ts';
import { canBeMade, sameItem } from '../plan/trimmed.ts';
import { VERSION } from '../program/program.ts';
import type { Installation, Trimmed } from '../record/record.ts';
import { refreshJob } from './goals.ts';
import type { Job } from './run-jobs.ts';

const optionsOf = (items: Trimmed[]): string[] => items.flatMap(({ option }) => option ?? []);

/** Whether an install would write this setting anew, as it does one that the user has taken out. */
function wouldBeAdded(artifact: Artifact, { entries }: Installation): boolean {
  if (artifact.kind === 'toml') return canBeMade(artifact);
  if (!('keys' in artifact)) return false;
  const text = readText(artifact.path) ?? '';
  const recorded = entries.filter((entry) => 'keys' in entry).filter(({ path }) => path === artifact.path);
  return !recorded.some(
    (entry) => sameValue(entry.keys, artifact.keys) && inFile(entry.path, () => holdsEntry(text, entry)),
  );
}

/** Trims `added` and takes `removed` back. Nothing else of the installation changes. */
export function trimJob(installation: Installation, machine: Machine, added: Trimmed[], removed: Trimmed[]): Job {
  const { client, root, version, options: earlier = [] } = installation;
  const changed = [...added, ...removed];
  const kept = (installation.trimmed ?? []).filter((item) => !changed.some((one) => sameItem(one, item)));
  const options = [...new Set([...earlier, ...optionsOf(added)])].filter((one) => !optionsOf(removed).includes(one));
  const job = refreshJob({ ...installation, options }, machine);
  if (version !== VERSION) {
    const fault = `version ${version} is installed, and this is ${VERSION}. First run: ${ownCommand(machine)} update`;
    return {
      client,
      root,
      artifacts: () => {
        throw new Error(fault);
      },
    };
  }
  const before = refreshJob(installation, machine).artifacts();
  const after = job.artifacts();
  const ofOptions = [...before, ...after].filter(
    (one) => !before.some((other) => sameValue(one, other)) || !after.some((other) => sameValue(one, other)),
  );
  const paths = [...changed.flatMap(({ edits }) => edits), ...ofOptions].map(({ path }) => path);
  const isLeftOut = (one: Artifact): boolean =>
    paths.includes(one.path) && !ofOptions.includes(one) && wouldBeAdded(one, installation);
  return {
    ...job,
    artifacts: () => after.filter((one) => !isLeftOut(one)),
    trim: { trimmed: [...kept, ...added], paths },
  };
}
