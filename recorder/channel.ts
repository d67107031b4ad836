import { MustfailError, messageOf } from '../harness/base/error.js';
import { type Arrival, abandoned, answerWith, type Call, deliver, errorResponse, tooLarge, wirePaths } from './call.js';
import { createReplay } from './replay.js';
import { faultResponse, scriptedResponse } from './scripted/model.js';
import type { ChannelOptions, DirectCall, DirectChannel, Exchange, Script } from './types.js';

/** Answers a call, recording each attempt before the caller sees the end of the reply. */
export type Answerer = (call: Call) => Promise<void> | void;

export interface PendingCall {
  done: Promise<Exchange[]>;
  abandon(): void;
}

/** The side of a channel that the server sees. */
export interface ServedChannel extends DirectChannel {
  take(arrival: Arrival): PendingCall;
}

/** A caller in this process reads the exchange instead. */
const directCaller: Call['caller'] = { start() {}, write() {}, end() {}, cut() {} };

export function createChannel(
  options: ChannelOptions,
  upstream: Answerer | undefined,
  stallMs: number,
  onClose: () => void,
): ServedChannel {
  const { script, replay, inject, onExchange, keep = true } = options;
  const answerer = replay ? createReplay(replay, stallMs) : script ? scripted(script) : upstream;
  if (!answerer) throw new MustfailError('usage', 'A recorder with no endpoint needs a script or a recording.');
  const exchanges: Exchange[] = [];
  const pendingCalls = new Set<PendingCall>();
  let [calls, closed] = [0, false];
  let fatal: Error | undefined;
  /** Why an exchange could not be recorded. No call is paid for after that. */
  let broken: Error | undefined;

  const fail = (error: Error): void => {
    fatal ??= error;
  };

  async function answer(call: Call, from: Answerer): Promise<void> {
    if (call.signal.aborted) return answerWith(call, { response: null, failure: abandoned });
    if (broken) return deliver(call.caller, { response: errorResponse(400, `mustfail: ${broken.message}`) });
    // A recording already holds the faults and refusals of its run.
    if (replay) return from(call);
    if (call.tooLarge) return answerWith(call, tooLarge);
    const fault = inject?.();
    return fault ? answerWith(call, { response: faultResponse(fault, call), injected: fault }) : from(call);
  }

  const take = (arrival: Arrival, hungUp = false): PendingCall => {
    const controller = new AbortController();
    const attempts: Exchange[] = [];
    const record = (exchange: Exchange): void => {
      attempts.push(exchange);
      if (closed && hungUp) return;
      if (keep) exchanges.push(exchange);
      onExchange?.(exchange);
    };
    if (hungUp) controller.abort();
    const done = answer({ ...arrival, number: ++calls, signal: controller.signal, record, fail }, answerer)
      .catch((error) => {
        // A reply that could not be recorded must not reach its caller as a whole one.
        broken = error instanceof Error ? error : new Error(messageOf(error));
        fail(broken);
        arrival.caller.cut();
      })
      .then(() => {
        pendingCalls.delete(pending);
        return attempts;
      });
    const pending = { done, abandon: (): void => controller.abort() };
    pendingCalls.add(pending);
    return pending;
  };

  async function send({ wire, body, label, signal }: DirectCall): Promise<Exchange[]> {
    const request = { path: `/v1${wirePaths[wire]}`, body };
    const pending = take({ wire, label, request, headers: {}, caller: directCaller }, closed || signal?.aborted);
    signal?.addEventListener('abort', pending.abandon);
    const attempts = await pending.done;
    signal?.removeEventListener('abort', pending.abandon);
    return attempts;
  }

  return {
    exchanges,
    get fatal() {
      return fatal;
    },
    take: (arrival) => take(arrival, closed),
    send,
    async close() {
      closed = true;
      onClose();
      for (const pending of pendingCalls) pending.abandon();
      await Promise.all([...pendingCalls].map(({ done }) => done));
    },
  };
}

function scripted(script: Script): Answerer {
  return (call) => {
    let response: Exchange['response'];
    try {
      response = scriptedResponse(script, call);
    } catch (cause) {
      const message = `The scripted model's script threw: ${messageOf(cause)}`;
      call.fail(new MustfailError('input', message, { cause }));
      response = errorResponse(400, message);
    }
    answerWith(call, { response });
  };
}
