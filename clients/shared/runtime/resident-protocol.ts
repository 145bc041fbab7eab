/** With this argument the hook program answers one line of JSON with another, until its input closes. */
export const RESIDENT = 'resident';

/** The answer of a resident whose program has been updated or removed. It has not handled the event. */
export const OUT_OF_DATE = 'null';

/** The argument of a hook that reports a tool's result. */
export const RESULT_HOOK = 'result';

/** While this variable holds the client's process id, a plugin handles that client's results and the hook must not. */
export const HANDLED_BY_PLUGIN = 'TERSEL_HANDLED';

/** A running resident, as its plugin sees it. */
export interface Channel {
  send(line: string): unknown;
  /** The next piece of its output, or `undefined` once it has ended. */
  read(): Promise<string | undefined>;
  close(): void;
}

/** How a plugin starts a process and a timer. */
export interface Host {
  open(): Promise<Channel>;
  after(ms: number, run: () => void): void;
}

async function readLine(channel: Channel): Promise<string> {
  let text = '';
  while (!text.endsWith('\n')) {
    const piece = await channel.read();
    if (piece === undefined) throw new Error('the hook program has ended');
    text += piece;
  }
  return text.trim();
}

interface Resident {
  /** Rejects if the program is missing, broken or slow. The next question then starts a new one. */
  ask(host: Host, input: string): Promise<string>;
  close(): void;
}

/** How often a question that waits for its answer is looked at. */
const CHECK_MS = 1000;

export function makeResident(timeoutMs: number): Resident {
  let channel: Channel | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let waiting: { since: number; fail(error: Error): void } | undefined;
  let checkDue = 0;

  function close(): void {
    channel?.close();
    channel = undefined;
  }

  /** One timer serves all questions, since in some clients setting one takes as long as an answer does. */
  function checkLater(host: Host): void {
    checkDue = Date.now() + CHECK_MS;
    host.after(CHECK_MS, () => {
      checkDue = 0;
      if (!waiting) return;
      if (Date.now() - waiting.since < timeoutMs) checkLater(host);
      else waiting.fail(new Error('the hook program did not answer in time'));
    });
  }

  async function exchange(host: Host, input: string): Promise<string> {
    channel ??= await host.open();
    const current = channel;
    try {
      return await new Promise((done, fail) => {
        waiting = { since: Date.now(), fail };
        if (checkDue < Date.now()) checkLater(host);
        Promise.all([readLine(current), current.send(`${input}\n`)]).then(([line]) => done(line), fail);
      });
    } finally {
      waiting = undefined;
    }
  }

  async function askNow(host: Host, input: string): Promise<string> {
    try {
      const answer = await exchange(host, input);
      if (answer !== OUT_OF_DATE) return answer;
      close();
      return await exchange(host, input);
    } catch (error) {
      close();
      throw error;
    }
  }

  return {
    ask: (host, input) => {
      const answer = queue.then(() => askNow(host, input));
      queue = answer.catch(() => {});
      return answer;
    },
    close,
  };
}
