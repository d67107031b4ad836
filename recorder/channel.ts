import { MustfailError, messageOf } from '../harness/base/error.js';
import { abandoned, answerWith, apiPaths, deliver, errorResponse, tooLarge } from './call.js';
import { CAP_NAMES, withParams } from './params.js';
import { createReplay } from './replay.js';
import { faultResponse, scriptedResponse } from './scripted/model.js';
import type { Answerer, Arrival, Call, ChannelOptions, DirectCall, DirectChannel, Exchange, Script } from './types.js';

export interface PendingCall {
  done: Promise<Exchange[]>;
  abandon(): void;
}

/** The side of a channel that the server sees. */
export interface ServedChannel extends DirectChannel {
  options: ChannelOptions;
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
  const { script, replay, params, inject, onExchange, keep = true } = options;
  const answerer = replay ? createReplay(replay, stallMs, options.asEarlier) : script ? scripted(script) : upstream;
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
    if (options.intercept && !call.tooLarge) return options.intercept(call, from);
    // A recording already holds the faults and refusals of its run.
    if (replay) return from(call);
    if (call.tooLarge) return answerWith(call, tooLarge);
    const fault = call.resource ? undefined : inject?.();
    if (typeof fault === 'function') {
      return answerWith(call, { response: scriptedResponse(fault, call), injected: 'rewritten' });
    }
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
    const { path, body } = arrival.request;
    const request = { path, body: params && !arrival.resource ? withParams(body, params) : body };
    const done = answer({ ...arrival, request, number: ++calls, signal: controller.signal, record, fail }, answerer)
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

  async function send({ wire, body, cap, label, signal }: DirectCall): Promise<Exchange[]> {
    const request = { path: `/v1${apiPaths[wire]}`, body };
    // A cap that the user set is not ours to change.
    const ours = !CAP_NAMES.some((name) => params && name in params);
    const pending = take(
      { wire, label, request, cap: ours ? cap : undefined, headers: {}, caller: directCaller },
      closed || signal?.aborted,
    );
    signal?.addEventListener('abort', pending.abandon);
    const attempts = await pending.done;
    signal?.removeEventListener('abort', pending.abandon);
    return attempts;
  }

  return {
    options,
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
    if (call.resource)
      return answerWith(call, { response: errorResponse(404, `The scripted model has no ${call.resource}.`) });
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
