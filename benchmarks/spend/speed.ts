import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY_MS } from '../../hooks/platform/time.ts';
import type { Answer } from '../../installer/analysis/advice/answer.ts';
import { noisyLog, sourceFile } from '../../scripts/testing/rig/samples.ts';
import { inTemporaryFolder, runMain, runNode, TERSEL } from './run.ts';

/** Times `tersel replay` on a heavy user's month of invented Claude Code transcripts, which it then deletes. */

const TRANSCRIPTS = 2000;
const REQUESTS = 120;
const CACHE_WRITE = 1400;
const OUTPUTS = [noisyLog(4650), sourceFile(4650)];

/** As in a real transcript, a reply is a row for each of its blocks, and a result is stored twice. */
function rowsOf(session: number, request: number): object[] {
  const id = `${session}_${request}`;
  const usage = {
    input_tokens: 3,
    cache_creation_input_tokens: CACHE_WRITE,
    cache_read_input_tokens: 20_000 + request * CACHE_WRITE,
    cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: CACHE_WRITE },
    output_tokens: 200,
  };
  const reply = (block: object): object => ({
    type: 'assistant',
    message: { id: `msg_${id}`, model: 'claude-opus-4-6', role: 'assistant', content: [block], usage },
  });
  const output = `Run ${id} → started\n${OUTPUTS[request % OUTPUTS.length]}`;
  const result = { type: 'tool_result', tool_use_id: `tool_${id}`, content: output };
  return [
    ...(request % 10 === 0 ? [{ type: 'user', message: { role: 'user', content: `Now do part ${request}.` } }] : []),
    reply({ type: 'thinking', thinking: '', signature: 'A'.repeat(1200) }),
    reply({ type: 'text', text: `Checking part ${request}.` }),
    reply({ type: 'tool_use', id: `tool_${id}`, name: 'Bash', input: { command: `make part${request}` } }),
    { type: 'user', message: { role: 'user', content: [result] }, toolUseResult: { stdout: output } },
  ];
}

function writeTranscript(home: string, session: number): number {
  const start = Date.now() - (1 + (30 * session) / TRANSCRIPTS) * DAY_MS;
  const rows = Array.from({ length: REQUESTS }, (_, request) => rowsOf(session, request)).flat();
  const lines = rows.map((row, at) => {
    const links = { uuid: `${session}-${at}`, parentUuid: at > 0 ? `${session}-${at - 1}` : null };
    const place = { sessionId: `session-${session}`, cwd: `/home/dev/app${session % 20}` };
    return `${JSON.stringify({ ...links, ...place, timestamp: new Date(start + at * 5000), ...row })}\n`;
  });
  const path = join(home, `.claude/projects/app${session % 20}/session-${session}.jsonl`);
  const bytes = Buffer.from(lines.join(''));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return bytes.length;
}

function measure(home: string): void {
  let bytes = 0;
  for (let session = 0; session < TRANSCRIPTS; session++) bytes += writeTranscript(home, session);
  const meter = join(home, 'meter.cjs');
  const report = "require('fs').writeFileSync(__filename + '.json', JSON.stringify(process.resourceUsage()))";
  writeFileSync(meter, `process.on('exit', () => ${report});`);
  const started = performance.now();
  const answer: Answer = JSON.parse(runNode(['--require', meter, TERSEL, 'replay', '--json'], home));
  const seconds = (performance.now() - started) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(`${meter}.json`, 'utf8'));
  const { conversations, requests } = answer.spend;
  if (requests !== TRANSCRIPTS * REQUESTS) throw new Error(`${requests} requests were counted, which is wrong.`);
  console.log(`${conversations} transcripts of ${(bytes / 1e9).toFixed(2)} GB, with ${requests} requests.`);
  console.log(`${answer.conversations} of them were simulated.`);
  console.log(`Wall time: ${seconds.toFixed(1)} s. CPU time: ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s.`);
  console.log(`Peak memory: ${Math.round(maxRSS / 1024)} MB.`);
}

runMain(() => inTemporaryFolder(measure));
