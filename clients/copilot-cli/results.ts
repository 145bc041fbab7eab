import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { ifPresent } from '../../hooks/platform/files.ts';
import { valueAt } from '../../hooks/values.ts';
import { commandOf, type Payload, stringOf } from '../shared/dialect.ts';
import { handledKindOf } from '../shared/tools.ts';
import { TOOLS } from './tools.ts';

/** The only place where the exit code shows. A command that is still running ends otherwise, and is left alone. */
const TRAILER = /\n<shellId: [^\n<>]* completed with exit code (-?\d+)>$/;
/** Only a file under the client's own kind of name is opened, so that output which imitates this reads nothing else. */
const STUB =
  /^Output too large to read at once \([^)\n]*\)\. Saved to: ([^\n]*[\\/]\d+-copilot-tool-output-[\w-]+\.txt)\n/;

/** A repository could put a link or a file under such a name, so only a plain file in the temporary folder is read. */
function readSaved(path: string): string | undefined {
  const { tmpdir } = require('node:os') as typeof import('node:os');
  const isClients =
    isAbsolute(path) && lstatSync(path).isFile() && realpathSync(dirname(path)) === realpathSync(tmpdir());
  return isClients ? readFileSync(path, 'utf8') : undefined;
}

export function envelopeOf(payload: Payload): ResultEnvelope | undefined {
  const toolName = stringOf(payload.toolName) ?? '';
  const kind = handledKindOf(TOOLS, toolName);
  const text = stringOf(valueAt(payload.toolResult, ['textResultForLlm']));
  const pictures = valueAt(payload.toolResult, ['binaryResultsForLlm']);
  if (!kind || text === undefined || (Array.isArray(pictures) && pictures.length > 0)) return undefined;
  const [after = '', code] = (kind === 'shell' && TRAILER.exec(text.slice(-200))) || [];
  if (kind === 'shell' && !after) return undefined;
  const call = { kind, toolName, command: commandOf(payload.toolArgs), exitCode: code ? Number(code) : undefined };
  const sent = text.slice(0, text.length - after.length);
  const saved = kind === 'read' ? undefined : STUB.exec(sent)?.[1];
  if (saved === undefined) return { result: { ...call, output: sent }, after };
  // Above 20 KB the model would get only this stub, so that is the size to beat.
  const output = ifPresent(() => readSaved(saved));
  return output === undefined ? undefined : { result: { ...call, output, baseline: sent, isPreviewed: true }, after };
}
