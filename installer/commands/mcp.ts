import { lastTranscript } from '../../clients/shared/transcripts/find.ts';
import { PROTOCOL } from '../../rules/protocol.ts';
import type { Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { VERSION } from '../install/program/program.ts';

export const mcp: Subcommand = {
  name: 'mcp',
  about: "Serve originals and history over MCP, or shrink another MCP server's results",
  operands: '[wrap -- <server command>]',
  flags: {},
  example: 'tersel mcp wrap -- node server.js',
  run: async ({ machine, operands: [action, ...command] }) => {
    if (action === undefined) {
      const { serve } = await import('../../hooks/mcp/server.ts');
      await serve({ machine, current: async () => lastTranscript(machine) }, VERSION);
      return 0;
    }
    if (action !== 'wrap' || !command[0])
      throw new UsageError('run "tersel mcp" for the server, or "tersel mcp wrap -- <server command>" for the proxy.');
    const { runProxy } = await import('../../hooks/mcp/proxy.ts');
    return runProxy(machine, command);
  },
};

export const protocol: Subcommand = {
  name: 'protocol',
  about: "Explain tersel's markers",
  flags: {},
  example: 'tersel protocol',
  run: ({ terminal }) => {
    terminal.report({ protocol: PROTOCOL }, () => [PROTOCOL]);
    return 0;
  },
};
