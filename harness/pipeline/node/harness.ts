// The line to mustfail, from inside the user's program.
import { connect } from 'node:net';
import { join } from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { jsonText, parseExact } from '../../base/exact-json.js';
import type { Hook, Message, Problem, Settings } from '../protocol.js';

/** Read once, because the program may change its own environment. */
export const variables = {
  MUSTFAIL_HOOKS: String(process.env.MUSTFAIL_HOOKS),
  MUSTFAIL_CHANNEL: String(process.env.MUSTFAIL_CHANNEL),
};

export const settings = parseExact(variables.MUSTFAIL_HOOKS) as unknown as Settings;

/** Taken before `children.ts` replaces it with one that adds the hooks. */
const PlainWorker = Worker;
const answered = new Int32Array(new SharedArrayBuffer(4));
let port: MessagePort | undefined;

/** A hooked function may be synchronous and Node's sockets are not, so a thread carries the message while this waits. */
export function ask<Answer>(message: Message): Answer {
  const courier = startCourier();
  Atomics.store(answered, 0, 0);
  courier.postMessage(jsonText(message));
  Atomics.wait(answered, 0, 0);
  const answer: string | undefined = receiveMessageOnPort(courier)?.message;
  return answer ? (parseExact(answer) as Answer) : die();
}

/** For a message that needs no answer, and so no thread. */
export function tell(message: Message): void {
  connect(variables.MUSTFAIL_CHANNEL)
    .on('error', die)
    .unref()
    .write(`${JSON.stringify(message)}\n`);
}

export function refuse({ id }: Hook, problem: Problem): never {
  ask({ type: 'refused', hook: id, ...problem });
  return die();
}

/** Nobody watches the program any more. It could catch an error, and in a thread `exit` ends only the thread. */
function die(): never {
  process.kill(process.pid, 'SIGKILL');
  process.exit(2);
}

function startCourier(): MessagePort {
  if (port) return port;
  const { port1, port2 } = new MessageChannel();
  const workerData = { port: port2, answered, channel: variables.MUSTFAIL_CHANNEL };
  new PlainWorker(join(__dirname, 'courier.cjs'), { workerData, transferList: [port2], env: {}, execArgv: [] }).unref();
  port = port1;
  return port;
}
