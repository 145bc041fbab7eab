import { asText } from '../values.ts';
import { type Entry, hasFailed } from './model.ts';

/** How clients tell the model that a call was refused or stopped. Neutral records have only these words. */
const OPENINGS = [
  /^The user (?:doesn't want to|rejected|dismissed)/,
  /^Permission (?:for this (?:tool use|action)|to use .{1,300}) (?:was|has been) denied/,
  /^This command requires approval/,
  /^\[(?:Request interrupted by user|Operation Cancelled)/,
  /^<tool_use_error>Cancelled: parallel tool call/,
  /^(?:exec command|patch|exec(?:_command)? failed.{0,300}) ?rejected by user/,
  /^(?:Wall time.{0,30}\n)?aborted by user/,
  /^\{.{0,80}"error": ?"BLOCKED: User denied/,
];

/** The call did not run to its end because it was not wanted, which is neither a failure nor a success. */
export function wasDeclined(entry: Entry): boolean {
  if (entry.declined === true) return true;
  const output = asText(entry.output);
  if (hasFailed(entry) && output.endsWith('Command aborted')) return true;
  const succeeded = !hasFailed(entry) && (entry.exitCode === 0 || entry.kind === 'read');
  return !succeeded && OPENINGS.some((opening) => opening.test(output));
}
