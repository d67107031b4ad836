import { readReply, readRequest } from '../../recorder/read.js';
import type { Exchange, ModelReply, ModelRequest } from '../../recorder/types.js';
import type { Trace } from '../types.js';

/** An exchange whose bodies are read when first asked for, and once: reading them is most of what a ledger costs. */
export class ReadExchange {
  #request: ModelRequest | undefined;
  #reply: ModelReply | undefined;

  constructor(readonly exchange: Exchange) {}

  get request(): ModelRequest {
    this.#request ??= readRequest(this.exchange);
    return this.#request;
  }

  get reply(): ModelReply {
    this.#reply ??= readReply(this.exchange);
    return this.#reply;
  }
}

const read = new WeakMap<Trace, ReadExchange[]>();

/** Every exchange, the recorder's retries included. */
export function exchangesOf(trace: Trace): ReadExchange[] {
  const exchanges =
    read.get(trace) ??
    trace.events.filter((event) => event.type === 'exchange').map((event) => new ReadExchange(event));
  read.set(trace, exchanges);
  return exchanges;
}

/** The model calls as their callers saw them: the last exchange of each, in the order in which they were made. */
export function callsOf(trace: Trace): ReadExchange[] {
  const last = new Map(exchangesOf(trace).map((each) => [each.exchange.call, each]));
  return [...last.values()].sort((a, b) => a.exchange.call - b.exchange.call);
}
