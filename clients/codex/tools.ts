import { asFields, asText } from '../../hooks/values.ts';
import type { ToolTable } from '../shared/tools.ts';

/** In a script: a call of another tool, or some text for the command's input. */
const MORE_THAN_POLLING = /\btools\.(?!write_stdin\b)|\bchars["']?\s{0,9}:(?!\s{0,9}(?:""|''))/;

function isPoll(name: string, input: unknown): boolean {
  const { chars, terminate, input: script } = asFields(input);
  if (name === 'exec') return asText(script).includes('tools.write_stdin') && !MORE_THAN_POLLING.test(asText(script));
  return (name === 'write_stdin' && !chars) || (name === 'wait' && !terminate);
}

export const TOOLS: ToolTable = {
  builtIn: {
    // A hook hears of a shell call as `Bash`. The transcript has the name that the model used.
    Bash: { kind: 'shell' },
    exec_command: { kind: 'shell' },
    write_stdin: { kind: 'shell' },
    shell: { kind: 'shell' },
    shell_command: { kind: 'shell' },
    local_shell: { kind: 'shell' },
    apply_patch: { kind: 'edit' },
    // A script in code mode. No hook fires for it.
    exec: { kind: 'other', keep: true },
  },
  mcp: 'mcp__*',
  isPoll,
};
