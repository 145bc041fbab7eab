import { join } from 'node:path';
import type { LongWait } from '../../hooks/conversation/capabilities.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { parseRecord, readTail } from '../../hooks/platform/files.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { type Machine, ownPath } from '../../hooks/platform/machine.ts';
import { asFields, asText } from '../../hooks/values.ts';
import { type Payload, stringOf } from '../shared/dialect.ts';
import { codexHome } from './home.ts';
import { findExecution } from './results.ts';

/** The setting for how long a script may run before Codex returns to the model. */
export const SCRIPT_WAIT = { key: 'default_exec_yield_time_ms', value: '300000' };
const USUAL_SCRIPT_SECONDS = 30;

/** With the start of the command, this fits in a script's time and in a cache that lasts five minutes. */
const WAIT_SECONDS = 240;

export const LONG_WAIT: LongWait = {
  seconds: WAIT_SECONDS,
  rule: `tersel rule: to wait for a command to end, give write_stdin or wait yield_time_ms: ${1000 * WAIT_SECONDS}. In exec, do so in the script that starts it, with no @exec yield time. Never wait so for a server.`,
};

const TAIL_BYTES = 256 * 1024;
/** Starts the record of a script, and that of its result. A text in a record cannot hold the bare quotes. */
const SCRIPT_MARKER = '"payload":{"type":"custom_tool_call';

/** The transcript's record of the last script, unless that has returned. */
function runningScript(transcript: string): Row | undefined {
  const tail = readTail(transcript, TAIL_BYTES);
  const at = tail?.lastIndexOf(SCRIPT_MARKER) ?? -1;
  if (!tail || at < 0) return undefined;
  const row = parseRecord<Row>(tail.subarray(tail.lastIndexOf('\n', at) + 1, tail.indexOf('\n', at)).toString());
  return asFields(row?.payload).name === 'exec' ? row : undefined;
}

function hasOwnSetting(machine: Machine): boolean {
  const { key, value } = SCRIPT_WAIT;
  const isRecorded = readText(ownPath(machine, 'data', 'install.json'))?.includes(key) ?? false;
  return isRecorded && (readText(join(codexHome(machine), 'config.toml'))?.includes(`${key} = ${value}`) ?? false);
}

/** The id of the script around this call, if only tersel's setting has let it run so long. */
export function longScriptOf(payload: Payload, machine: Machine): string | undefined {
  const transcript = stringOf(payload.transcript_path);
  const callId = asText(payload.tool_use_id);
  if (!transcript || !callId.startsWith('exec-')) return undefined;
  const script = runningScript(transcript);
  const { input, call_id: id } = asFields(script?.payload);
  const isLong = Date.now() - Date.parse(asText(script?.timestamp)) > 1000 * USUAL_SCRIPT_SECONDS;
  if (!isLong || /@exec:.*yield_time_ms/.test(asText(input))) return undefined;
  // The time may have gone on an approval, so the command itself must have taken it.
  const seconds = findExecution(transcript, callId)?.duration?.secs ?? 0;
  return seconds > USUAL_SCRIPT_SECONDS && hasOwnSetting(machine) ? asText(id) : undefined;
}
