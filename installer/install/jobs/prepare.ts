import { CLIENTS } from '../../../clients/registry.ts';
import { logError } from '../../../hooks/platform/error-log.ts';
import type { Invocation } from '../../cli/command.ts';
import type { JobResult } from './run-jobs.ts';

/** Does now what would hold up a client's first conversation. The hooks can do without it, so an error is only logged. */
export function prepareClients({ machine, has }: Invocation, results: readonly JobResult[]): void {
  if (has('dry-run')) return;
  for (const { client, root, status } of results) {
    if (status === 'skipped' || status === 'failed') continue;
    try {
      CLIENTS.find(({ id }) => id === client)?.prepare?.(machine, root);
    } catch (error) {
      logError(machine, client, error);
    }
  }
}
