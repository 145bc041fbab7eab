import { packConversation } from '../../../hooks/levers/carry/pack.ts';
import { serve } from '../../../hooks/mcp/server.ts';
import { logError } from '../../../hooks/platform/error-log.ts';
import { currentMachine } from '../../../hooks/platform/machine.ts';
import { version } from '../../../package.json';
import { lastTranscript } from '../transcripts/find.ts';
import { openConversation } from '../transcripts/open.ts';

/** What a client's program does besides answering hooks. */
export async function runTask(client: string, task: 'mcp' | 'pack', [id = '', transcript]: string[]): Promise<void> {
  const machine = currentMachine();
  try {
    if (task === 'pack') {
      const openTranscript = async () => openConversation({ machine, client, id, transcript });
      await packConversation({ machine, client, id, openTranscript }, { automatic: true });
    } else {
      await serve({ machine, current: async () => lastTranscript(machine, client) }, version);
    }
  } catch (error) {
    logError(machine, client, error);
    process.exitCode = 1;
  }
}
