import { join } from 'node:path';
import { ruleBlock } from '../../../clients/shared/install/artifacts.ts';
import { hasRules } from '../../../clients/shared/install/project-rules.ts';
import type { Artifact, Block, Client, OwnFile, Target } from '../../../clients/types.ts';
import { hasTeamRules, installedRules } from '../../../hooks/levers/rules/style.ts';
import { followLinks } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { forTeam, RULES_TITLE } from '../../../rules/text.ts';
import { isClientAtLeast } from '../program/client-version.ts';
import { hookCommand, readAsset, VERSION } from '../program/program.ts';
import type { Place } from './types.ts';

/** `planned` lists the files that other clients get the rules in during this run. */
export function targetOf(
  machine: Machine,
  { client, root, project, options = [] }: Place,
  planned: string[] = [],
): Target {
  const holdsRules = (path: string): boolean => planned.map(followLinks).includes(followLinks(path)) || hasRules(path);
  const hook = hookCommand(machine, client);
  const rules = installedRules(machine, project ? root : undefined);
  return {
    machine,
    root,
    options,
    holdsRules,
    hook,
    rules,
    version: VERSION,
    asset: readAsset,
    isClientAtLeast: (version) => isClientAtLeast(client, machine, version),
  };
}

/** The one file in a repository that gives a client the rules: a shared file that has them anyway, or its own. */
export function projectFile({ project }: Client, target: Target): OwnFile | Block {
  const shared = project.alsoReads?.(target.root).find((name) => target.holdsRules(join(target.root, name)));
  return shared ? ruleBlock(target, shared) : project.file(target);
}

export function artifactsOf(client: Client, target: Target, inProject: boolean): Artifact[] {
  if (!inProject && client.artifacts) return client.artifacts(target);
  const userFile = client.sharesUserFile?.(target);
  if (userFile && target.holdsRules(userFile.path)) return [userFile];
  const file = projectFile(client, target);
  // What one person installs must not put tersel's command into the file that the team has committed.
  if (hasTeamRules(file.path)) file.content = forTeam(file.content);
  const ifTaken = 'it is the repository\'s own copy of the rules. "tersel --project" brings it up to date.';
  return [file.kind === 'file' && hasRules(file.path) ? { ...file, ifTaken } : file];
}

/** What cannot be worked out here is left for the job that needs it to report. */
export function orNothing<T>(list: () => T[]): T[] {
  try {
    return list();
  } catch {
    return [];
  }
}

/** The files that would hold the rules. */
export function rulePaths(artifacts: () => Artifact[]): string[] {
  return orNothing(artifacts).flatMap((one) =>
    'content' in one && one.content.includes(`${RULES_TITLE}\n`) ? one.path : [],
  );
}
