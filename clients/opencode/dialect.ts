import { join } from 'node:path';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { type Machine, xdgFolder } from '../../hooks/platform/machine.ts';
import type { Dialect, Payload } from '../shared/dialect.ts';
import { pluginDialect } from '../shared/plugin/dialect.ts';
import { envelopeInVersion1, envelopeInVersion2 } from './results.ts';
import { TOOLS } from './tools.ts';

export const PROJECT_FILES = ['AGENTS.md', 'CLAUDE.md'];

type Unwrap = (call: Payload, machine: Machine) => ResultEnvelope | undefined;

/** For OpenCode or a fork of it, whose data folder is named by its id. */
export function makeDialect(id: string, projectFiles: string[], unwrap: Unwrap = envelopeInVersion1): Dialect {
  /** In the one folder outside the project that the model reads without asking. */
  const readableFolder = (machine: Machine): string => join(xdgFolder(machine, 'data'), id, 'tool-output', 'tersel');
  return pluginDialect({
    id,
    readableFolder,
    tools: TOOLS,
    projectFiles,
    decodeResult: (call, machine) => {
      const envelope = unwrap(call, machine);
      return {
        name: call.tool,
        input: call.args,
        envelope: envelope && { ...envelope, spillFolder: readableFolder(machine) },
      };
    },
  });
}

const version1 = makeDialect('opencode', PROJECT_FILES);
/** It reads no CLAUDE.md, so rules in that file are no reason to hold back the plugin's. */
const version2 = makeDialect('opencode', ['AGENTS.md'], envelopeInVersion2);

export const dialect: Dialect = {
  ...version1,
  decode: (input) => (input.payload.major === 2 ? version2 : version1).decode(input),
};
