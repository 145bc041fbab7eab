import { join } from 'node:path';
import { splice } from '../../hooks/platform/jsonc/edit.ts';
import { realLocation } from '../../hooks/platform/repository.ts';
import { checkToml, removeTable, scanToml, startsWithPath } from '../../hooks/platform/toml.ts';
import { asFields } from '../../hooks/values.ts';
import { isOwnHook, readJson } from '../shared/install/inspect.ts';

/** Codex keeps each approval in config.toml, in a table that is named after the hook's place in hooks.json. */

const STATE = ['hooks', 'state'];

interface Hook {
  event: string;
  /** Its table's name, with the folder as it was given and with links resolved. */
  names: string[];
  /** Its place once tersel's hooks are gone. Those have none. */
  nextPlace?: string;
}

function listHooks(root: string): Hook[] {
  const files = [root, realLocation(root)].map((folder) => join(folder, 'hooks.json'));
  return Object.entries(asFields(readJson(join(root, 'hooks.json')).hooks)).flatMap(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    let groupsGone = 0;
    return [groups].flat().flatMap((group, at) => {
      const hooks = [asFields(group).hooks ?? []].flat();
      const theirs = hooks.filter((hook) => !isOwnHook(String(asFields(hook).command)));
      if (hooks.length > 0 && theirs.length === 0) groupsGone++;
      return hooks.map((hook, index) => ({
        event,
        names: files.map((file) => `${file}:${name}:${at}:${index}`),
        nextPlace: theirs.includes(hook) ? `${at - groupsGone}:${theirs.indexOf(hook)}` : undefined,
      }));
    });
  });
}

/** The events in which tersel's hook has no approval among the `keys` of config.toml. Approving is the user's act. */
export function awaitingApproval(root: string, keys: string[][]): string[] {
  const isApproved = (name: string): boolean => keys.some((path) => startsWithPath(path, [...STATE, name]));
  return listHooks(root).flatMap(({ event, names, nextPlace }) => (nextPlace || names.some(isApproved) ? [] : event));
}

/** Takes out the approvals of tersel's hooks. Those of the user's hooks move up with them, and so stay in force. */
export function withoutApprovals(root: string, config: string): string {
  let text = config;
  for (const { names, nextPlace } of listHooks(root)) {
    for (const name of new Set(names)) {
      const own = scanToml(text).find(({ header, path }) => header && startsWithPath(path, [...STATE, name]));
      if (!own) continue;
      const moved = text.slice(own.start, own.end).replace(/\d+:\d+(?=\W+$)/, nextPlace ?? '');
      text = nextPlace ? splice(text, own.start, own.end, moved) : removeTable(text, own.path);
    }
  }
  const isEmpty = !scanToml(text).some(({ path }) => startsWithPath(path, STATE) && path.length > STATE.length);
  const next = isEmpty && text !== config ? removeTable(text, STATE) : text;
  checkToml(next);
  return next;
}
