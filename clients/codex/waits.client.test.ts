import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  clientProgram,
  converse,
  installFromTarball,
  makeClientSandbox,
  runInstalled,
} from '../../scripts/testing/rig/driver.ts';
import { codexScriptDriver as driver } from '../../scripts/testing/rig/drivers/codex.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { CONFIG_SHAPES } from './fixtures/configs.ts';
import { LONG_WAIT, SCRIPT_WAIT } from './waits.ts';

const CONFIG = '.codex/config.toml';

function installOver(config) {
  const box = makeClientSandbox();
  symlinkSync(clientProgram('codex'), join(box.bin, 'codex'));
  box.write(CONFIG, config);
  installFromTarball(box, ['--only', 'codex']);
  return box;
}

test('a script waits for a 75-second command in one call, and stats credits one request', async () => {
  const box = installOver('');
  const input = `let result = await tools.exec_command({ cmd: 'sleep 75; echo all done' });
if (result.session_id)
  result = await tools.write_stdin({ session_id: result.session_id, yield_time_ms: ${1000 * LONG_WAIT.seconds} });
text(result.output);`;
  const steps = [
    { ...driver.shell('true'), inputTokens: 40_000 },
    { tool: 'exec', input },
  ];
  const { results, context } = await converse(driver, box, { steps });
  expect(results[1].text).toMatch(/^Script completed[\s\S]*all done/);
  expect(occurrences(context, LONG_WAIT.rule)).toBe(1);
  const { byLever } = JSON.parse(runInstalled(box, ['stats', '--json']).stdout);
  const { netTokensSaved } = byLever.find(({ lever }) => lever === 'waits');
  expect(40_000 - netTokensSaved).toSatisfy((ruleTokens) => ruleTokens > 0 && ruleTokens < 80);
}, 180_000);

test.each(CONFIG_SHAPES)('Codex starts after an install over %j', async (config, takesKey) => {
  const box = installOver(config);
  expect(box.read(CONFIG).includes(`${SCRIPT_WAIT.key} = ${SCRIPT_WAIT.value}`)).toBe(takesKey);
  expect((await converse(driver, box)).context).toContain(LONG_WAIT.rule);
});
