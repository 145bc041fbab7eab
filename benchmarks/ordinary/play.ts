import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { installFromTarball, makeClientSandbox } from '../../scripts/testing/rig/driver.ts';
import { allText, type ModelRequest, type Move } from '../../scripts/testing/rig/model.ts';
import type { Sandbox } from '../../scripts/testing/rig/sandbox.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';
import { o200k } from '../cases.ts';
import type { Sent } from './bill.ts';
import { type Action, CHARS, EXCHANGES, SUBAGENT_REQUESTS } from './mix.ts';
import type { Player } from './players.ts';
import { ACTIONS, changeOf, prose, writeProject } from './project.ts';

export interface Played extends Sent {
  isSubagent: boolean;
}

type Turn = Generator<Move, void, ModelRequest>;

const FIRST_PROMPT = EXCHANGES[0]?.prompt ?? '';
const REFUSED = /command not found|<tool_use_error>|^Script (?:failed|error)|^unsupported call/m;
/** For the client to queue its notice of a subagent's report. */
const NOTICE_MS = 1500;
const counted = new Map<string, number>();

/** The name of the sandbox is random, and would move the counts. */
function tokensOf(text: string, { root }: Sandbox): number {
  const fixed = text.replaceAll(root.slice(root.lastIndexOf('-')), '');
  const tokens = counted.get(fixed) ?? o200k(fixed);
  counted.set(fixed, tokens);
  return tokens;
}

function isSubagent({ text }: ModelRequest): boolean {
  return !text.includes(FIRST_PROMPT);
}

/** Returns a turn that waits for its first request. */
function beginTurn(player: Player, box: Sandbox, requests: Action[][], reply: string): Turn {
  function* moves(): Turn {
    let request = yield '';
    for (const actions of requests) request = yield* player.act(actions, request, box);
    yield reply;
  }
  const turn = moves();
  turn.next();
  return turn;
}

/** A conversation that did less work must not pass for a cheaper one. */
function expectWorkDone(box: Sandbox, requests: ModelRequest[]): void {
  const results = new Set(requests.flatMap((request) => request.results.map(({ text }) => text)));
  expect([...results].filter((text) => REFUSED.test(text))).toEqual([]);
  for (const edit of ACTIONS.filter((action) => action.kind === 'edit'))
    expect(box.read(`app/${edit.file}`)).toContain(changeOf(edit).after);
  expect(requests.filter(isSubagent)).toHaveLength(SUBAGENT_REQUESTS.length + 1);
}

/**
 * Plays the conversation in a terminal and a fresh home, and returns its requests without those for a title. Without
 * `settings`, tersel is not installed.
 */
export async function play(player: Player, settings?: object): Promise<Played[]> {
  const box = makeClientSandbox();
  writeProject(box, player.waitsForCommands);
  player.configure(box);
  if (settings) {
    box.write('.config/tersel/config.json', JSON.stringify(settings));
    installFromTarball(box, ['--only', player.id]);
  }
  const { model, type, until, screen, leave } = await openTerminal(player.driver, box);
  const report = prose(CHARS.report);
  const subagent = beginTurn(player, box, SUBAGENT_REQUESTS, report);
  const answers = new Map<ModelRequest, { move: Move; seconds: number }>();
  const hasSaid = (text: string): boolean => [...answers.values()].some(({ move }) => move === text);
  let main: Turn;
  let seconds = 0;

  // A subagent may run beside its parent, so each request is answered by whose it is.
  const step = async (): Promise<Move> => {
    model.script.push(step);
    const request = model.requests.at(-1) as ModelRequest;
    const previous = [...answers].findLast(([one]) => !isSubagent(one))?.[1].move;
    const move = (isSubagent(request) ? subagent : main).next(request).value ?? 'done';
    answers.set(request, { move, seconds });
    // The parent's answer waits for the report, so that the notice has the same place in every run.
    if (!isSubagent(request) && typeof previous === 'object' && previous.tool === player.backgroundTool) {
      await until(() => hasSaid(report));
      await sleep(NOTICE_MS);
    }
    return move;
  };
  model.script.push(step);

  for (const [at, { prompt, requests, replyChars, pauseSeconds = 0 }] of EXCHANGES.entries()) {
    const ending = `Done${at}.`;
    const reply = `${prose(replyChars)}\n\n${ending}`;
    main = beginTurn(player, box, requests, reply);
    seconds += pauseSeconds;
    await type(prompt);
    while (!hasSaid(reply)) {
      const before = answers.size;
      await until(() => answers.size > before);
    }
    await until(ending);
    await until(() => player.driver.interactive?.isReady(screen()));
  }
  await leave();
  expectWorkDone(box, [...answers.keys()]);

  return [...answers].map(([request, { move, seconds }]) => ({
    isSubagent: isSubagent(request),
    model: (request.body as { model: string }).model,
    blocks: player.blocksOf(request.body).map(({ text, ...block }) => ({ ...block, tokens: tokensOf(text, box) })),
    outputTokens: tokensOf(allText(move), box),
    seconds,
  }));
}
