import { type CarryRequest, NO_ANSWER, type Send } from './protocol.ts';
import { currentUse, type Moment, type Reporter, type RequestLog } from './requests.ts';

/** The steps of a carry that are the same in every client. Each returns its line for the user, which may be empty. */

export interface Carry {
  request: CarryRequest;
  text: string;
  /** For the user, once the text is in place. */
  line: string;
}

/** One conversation as it stands. It is read before the carry is made, so that the carry holds at least this much. */
export interface CarryHost {
  send: Send;
  log: RequestLog;
  isHeadless: boolean;
  /** A carry that is due after a turn has to wait for the next prompt. */
  waitsForPrompt?: boolean;
  /** Makes the text the whole history. The program must be told once the client has stored it. */
  store(carry: Carry): Promise<string>;
  undo(): Promise<string>;
}

export type Change = (host: CarryHost) => Promise<string>;

async function carry(host: CarryHost, request: CarryRequest): Promise<string> {
  const answer = await host.send(request);
  if (answer?.map) return host.store({ request, text: answer.map, line: answer.reply ?? '' });
  return answer?.reply ?? (request.automatic ? '' : NO_ANSWER);
}

/** Reports the new requests, and carries if the program says so. */
export async function carryIfDue(host: CarryHost, report: Reporter, moment: Moment): Promise<string> {
  const use = report(host.log, moment);
  if (!use) return '';
  const answer = await host.send({ event: 'idle', ...use, headless: host.isHeadless, midTurn: moment === 'mid-turn' });
  const { tokens, isCold, window } = use;
  if (!answer?.carry || !tokens || (host.waitsForPrompt && moment === 'after-turn')) return '';
  return carry(host, { event: 'carry', automatic: true, tokens, isCold, window });
}

/** Returns nothing unless the text is one of tersel's commands. `betweenTurns` runs the carry or undo that it asks for. */
export async function runCommand(
  send: Send,
  text: string,
  betweenTurns: (change: Change) => Promise<string>,
): Promise<string | undefined> {
  const answer = await send({ event: 'command', text });
  if (answer?.undo) return betweenTurns((host) => host.undo());
  if (!answer?.carry) return answer?.reply;
  return betweenTurns((host) => {
    const { tokens, window } = currentUse(host.log);
    return carry(host, { event: 'carry', automatic: false, tokens, window });
  });
}
