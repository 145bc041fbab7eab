import type { Command } from './parse.ts';

const HAS_SUBCOMMANDS = new Set(
  'git gh npm pnpm yarn bun deno cargo go docker podman kubectl helm terraform tofu dotnet pip uv poetry'.split(' '),
);

/** The program, and for some its subcommand. This is stored, so it holds no argument that could be a secret. */
export function labelOf(command: Command): string {
  const firsts = command.pipelines.flatMap((stages) => stages.slice(0, 1));
  const stage = firsts.findLast(({ program }) => program !== 'echo' && program !== 'printf') ?? firsts[0];
  if (!stage || !/^[\w.+-]{1,30}$/.test(stage.program)) return 'shell';
  const [word = ''] = stage.args;
  return HAS_SUBCOMMANDS.has(stage.program) && /^[a-z][a-z-]{0,14}$/.test(word)
    ? `${stage.program} ${word}`
    : stage.program;
}
