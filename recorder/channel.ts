import { MustfailError, messageOf } from '../harness/base/error.js';
import { type Arrival, abandoned, BODY_LIMIT, type Call, exchangeOf, type Outcome, wirePaths } from './call.js';
import { deliver, directCaller, errorResponse } from './caller.js';
import { createReplay } from './replay.js';
import { faultResponse } from './scripted/faults.js';
import { scriptedResponse } from './scripted/model.js';
import type { Channel, ChannelOptions, DirectCall, Exchange, Script } from './types.js';

/** Answers a call, recording each attempt before the caller sees the end of the reply. */
export type Source = (call: Call) => Promise<void> | void;

export interface Flight {
  done: Promise<Exchange[]>;
  abandon(): void;
}

/** The side of a channel that the server sees. */
export interface Line extends Pick<Channel, 'exchanges' | 'fatal' | 'send' | 'close'> {
  take(arrival: Arrival): Flight;
}

const tooLarge: Outcome = {
  response: null,
  failure: { kind: 'too_large', message: `The request is past the limit of ${BODY_LIMIT}, and was not sent.` },
};

export function createLine(options: ChannelOptions, upstream: Source | undefined, stallMs: number): Line {
  const { script, replay, inject, onExchange, keep = true } = options;
  const source = replay ? createReplay(replay, stallMs) : script ? scripted(script) : upstream;
  if (!source) throw new MustfailError('usage', 'A recorder with no endpoint needs a script or a recording.');
  const exchanges: Exchange[] = [];
  const flights = new Set<Flight>();
  let [calls, closed] = [0, false];
  let fatal: Error | undefined;
  /** Why an exchange could not be recorded. No call is paid for after that. */
  let broken: Error | undefined;

  const fail = (error: Error): void => {
    fatal ??= error;
  };

  async function answer(call: Call, from: Source): Promise<void> {
    if (call.signal.aborted) return answerWith(call, { response: null, failure: abandoned });
    if (broken) return deliver(call.caller, { response: errorResponse(400, `mustfail: ${broken.message}`) });
    // A recording already holds the faults and refusals of its run.
    if (replay) return from(call);
    if (call.tooLarge) return answerWith(call, tooLarge);
    const fault = inject?.();
    return fault ? answerWith(call, { response: faultResponse(fault, call), injected: fault }) : from(call);
  }

  const take = (arrival: Arrival, hungUp = false): Flight => {
    const controller = new AbortController();
    const attempts: Exchange[] = [];
    const record = (exchange: Exchange): void => {
      attempts.push(exchange);
      if (closed && hungUp) return;
      if (keep) exchanges.push(exchange);
      onExchange?.(exchange);
    };
    if (hungUp) controller.abort();
    const done = answer({ ...arrival, number: ++calls, signal: controller.signal, record, fail }, source)
      .catch((error) => {
        // A reply that could not be recorded must not reach its caller as a whole one.
        broken = error instanceof Error ? error : new Error(messageOf(error));
        fail(broken);
        arrival.caller.cut();
      })
      .then(() => {
        flights.delete(flight);
        return attempts;
      });
    const flight = { done, abandon: (): void => controller.abort() };
    flights.add(flight);
    return flight;
  };

  async function send({ wire, body, label, signal }: DirectCall): Promise<Exchange[]> {
    const request = { path: `/v1${wirePaths[wire]}`, body };
    const flight = take({ wire, label, request, headers: {}, caller: directCaller }, closed || signal?.aborted);
    signal?.addEventListener('abort', flight.abandon);
    const attempts = await flight.done;
    signal?.removeEventListener('abort', flight.abandon);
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
      for (const flight of flights) flight.abandon();
      await Promise.all([...flights].map(({ done }) => done));
    },
  };
}

function answerWith(call: Call, outcome: Outcome): void {
  call.record(exchangeOf(call, 1, outcome, performance.now()));
  deliver(call.caller, outcome);
}

function scripted(script: Script): Source {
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
