import { valueAt } from '../../hooks/values.ts';

/** Whether the settings keep an agent's tools in a sandbox or in its workspace, away from the saved originals. */
export function isConfined(config: object, agentId = 'main'): boolean {
  const agent = ['agents', 'entries', agentId];
  const setting = (shared: string[], ...keys: string[]): unknown =>
    valueAt(config, [...agent, ...keys]) ?? valueAt(config, [...shared, ...keys]);
  const sandbox = setting(['agents', 'defaults'], 'sandbox', 'mode') ?? 'off';
  return sandbox !== 'off' || setting([], 'tools', 'fs', 'workspaceOnly') === true;
}
