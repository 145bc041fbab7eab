import { join } from 'node:path';
import { readText } from '../../hooks/platform/encoding.ts';
import { parseRecord } from '../../hooks/platform/files.ts';
import { asRows, asText, valueAt } from '../../hooks/values.ts';

/** Unless a hook's entry has this, Codex cuts the middle out of a carry of over 10,000 bytes. */
export const WHOLE_CONTEXT = { additionalContextLimit: 0 };

/** Whether tersel's prompt hook is registered without `WHOLE_CONTEXT`. */
export function isContextLimited(root: string): boolean {
  const groups = valueAt(parseRecord(readText(join(root, 'hooks.json'))), ['hooks', 'UserPromptSubmit']);
  return asRows(groups)
    .flatMap(({ hooks }) => asRows(hooks))
    .some(({ command, additionalContextLimit }) => asText(command).includes('tersel') && additionalContextLimit !== 0);
}
