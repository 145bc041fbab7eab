import { CLIENTS } from '../../../clients/registry.ts';
import { hasRules } from '../../../clients/shared/install/project-rules.ts';
import type { Block, Client, OwnFile, Target } from '../../../clients/types.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { assertWritable, followLinks, readBytes } from '../../../hooks/platform/files.ts';
import { assertStaysInRepository } from '../../../hooks/platform/repository.ts';
import { keptCopy } from '../plan/backups.ts';
import { foreignLines, planBlock } from '../plan/block.ts';
import { planOwnFile } from '../plan/own-file.ts';
import { sameBytes } from '../plan/plan.ts';
import { projectFile } from '../plan/targets.ts';
import type { Change } from '../plan/types.ts';

/** Files for a team have no install record: whoever runs next knows them by their place and the rules' title. */

type RuleFile = OwnFile | Block;

function changeOf({ machine, root }: Target, file: RuleFile, wanted: boolean, force: boolean): Change[] {
  const { path } = file;
  const state = { path, current: readBytes(path), force: force || hasRules(path) };
  const ifWanted = <T>(artifact: T): T | undefined => (wanted ? artifact : undefined);
  const { after, displaced } =
    file.kind === 'block' ? planBlock(state, ifWanted(file)) : planOwnFile(state, ifWanted(file), undefined);
  if (sameBytes(state.current, after)) return [];
  assertStaysInRepository(machine, path, root);
  assertWritable(path);
  const edited =
    file.kind === 'file' && foreignLines(readText(path) ?? '').some((line) => !file.content.includes(line));
  const text = edited ? state.current : displaced;
  return [{ path, before: state.current, after, kept: text ? keptCopy(machine, path, text) : undefined }];
}

/** The client's own place for the rules, if they are there now. */
function presentFile({ project }: Client, target: Target): RuleFile | undefined {
  try {
    const file = project.file(target);
    return hasRules(file.path) ? file : undefined;
  } catch {
    // It has no safe place in this repository, so nothing was ever written for it.
    return undefined;
  }
}

export function presentClients(target: Target): Client[] {
  return CLIENTS.filter((client) => presentFile(client, target));
}

/** Gives a client the current rules, and takes its own copy away where a shared file makes that a second one. */
export function planWrite(client: Client, target: Target, force: boolean): Change[] {
  const file = projectFile(client, target);
  const own = presentFile(client, target);
  const needed = (path: string): boolean =>
    CLIENTS.some((other) => !other.project.alsoReads && presentFile(other, target)?.path === path);
  const second = own && followLinks(own.path) !== followLinks(file.path) && !needed(own.path);
  return [...changeOf(target, file, true, force), ...(second ? changeOf(target, own, false, force) : [])];
}

export function planRemoval(client: Client, target: Target): Change[] {
  const own = presentFile(client, target);
  return own ? changeOf(target, own, false, false) : [];
}
