import { AsyncLocalStorage } from 'node:async_hooks';
import { isOutage, MustfailError } from '../harness/base/error.js';
import { groupBy } from '../harness/base/maps.js';
import type { Folder } from '../harness/evidence/folder.js';
import { deliver } from './call.js';
import { findEndpoint } from './endpoint.js';
import { createModel } from './model.js';
import { checkModelSettings, someParams } from './params.js';
import { loadPrices } from './prices.js';
import { attemptsByCall, readRequest } from './read.js';
import { callerEnvironment, createRelay, startRecorder } from './recorder.js';
import { keepAnswered, readRecording, recordTo } from './recording.js';
import type { ChannelOptions, DirectChannel, Endpoint, Exchange, Model, ModelAddress, Prices, Wire } from './types.js';
import { spokenWires } from './wires.js';

/** The answers come from `replay` if it is given, else from `script`, else from the endpoint. */
export interface OpenModelOptions extends Partial<ModelAddress>, Pick<ChannelOptions, 'script'> {
  /** In place of `baseUrl` and `apiKey`. */
  endpoint?: Endpoint;
  /** A folder that holds a recording, or its exchanges. It also gives the default name, wire format and, as a folder, parameters and prices. */
  replay?: string | readonly Exchange[];
  /** A claimed folder to record to. If it is resumed, the calls that it holds are answered from it. */
  out?: Folder;
  prices?: Prices;
  /** How long the endpoint may stay silent. */
  stallMs?: number;
  /** Also takes calls from other processes, on a loopback port. They name their own model, so `name` may be left out. */
  listen?: boolean;
  /** Opens the model although its endpoint is down, so that each call can report the outage. */
  evenIfDown?: boolean;
}

export interface OpenModel {
  /** Opens a channel. Callers whose calls must be told apart each need their own. */
  connect(options?: Pick<ChannelOptions, 'inject' | 'guests' | 'keep' | 'onExchange' | 'resources'>): Connection;
  close(): Promise<void>;
}

export interface Connection {
  model: Model;
  channel: DirectChannel;
  /** With `listen`, the variables that send a child process's model calls through this channel. */
  env?: Record<string, string>;
}

export async function openModel(options: OpenModelOptions): Promise<OpenModel> {
  checkModelSettings(options);
  const { script, out, listen, stallMs } = options;
  const recording = typeof options.replay === 'string' ? readRecording(options.replay) : undefined;
  const replay = typeof options.replay === 'string' ? recording?.exchanges : options.replay;
  const paid = out?.resumed ? keepAnswered(out) : [];
  const first = (replay ? attemptsByCall(replay) : paid).find(([attempt]) => !attempt?.resource)?.[0];
  const name = options.name ?? (first ? readRequest(first).model : script && 'scripted');
  if (!name && !listen) {
    throw new MustfailError('usage', 'This needs a model. Give --model, with --base-url or a key, or give --replay.');
  }
  const endpoint = replay || script ? undefined : (options.endpoint ?? findEndpoint(options));
  const wire = options.wire ?? first?.wire ?? (endpoint && name ? await askWire(endpoint, name, options) : 'chat');
  const prices = options.prices ?? recording?.prices ?? loadPrices();
  const params = someParams(options.params) ?? recording?.params;
  const append = out && recordTo(out, prices, params, paid.length > 0);
  const resumption = out?.resumed ? resuming(paid) : undefined;
  const recorder = await (listen ? startRecorder : createRelay)({ endpoint, stallMs });
  return {
    connect(channelOptions = {}) {
      const onExchange = (exchange: Exchange): void => {
        const recorded = resumption ? resumption.toRecord(exchange) : exchange;
        if (recorded) append?.(recorded);
        channelOptions.onExchange?.(exchange);
      };
      const channel = recorder.open({
        ...channelOptions,
        script,
        replay,
        params,
        onExchange,
        intercept: resumption?.intercept,
      });
      const env = 'token' in channel ? callerEnvironment(channel) : undefined;
      return { model: createModel(channel, { name: name ?? '', wire, prices }), channel, env };
    },
    close: () => recorder.close(),
  };
}

/** Answers a question that was paid for with the same reply, and numbers the other calls on from those. */
function resuming(
  paid: Exchange[][],
): Pick<ChannelOptions, 'intercept'> & { toRecord(exchange: Exchange): Exchange | undefined } {
  // Not the whole body, whose output cap the recorder may have raised.
  const questionOf = (asked: Pick<Exchange, 'wire' | 'request' | 'label'>): string => {
    const { model, messages } = readRequest(asked);
    return JSON.stringify([asked.label, model, messages]);
  };
  const unused = groupBy(paid, (attempts) => questionOf(attempts[0] as Exchange));
  const numbers = new Map<number, number>();
  return {
    async intercept(call, live) {
      const attempts = unused.get(questionOf(call))?.shift();
      if (!attempts) {
        numbers.set(call.number, paid.length + numbers.size + 1);
        return live(call);
      }
      for (const attempt of attempts) call.record({ ...attempt, call: call.number });
      deliver(call.caller, attempts.at(-1) as Exchange);
    },
    toRecord(exchange) {
      const call = numbers.get(exchange.call);
      return call === undefined ? undefined : { ...exchange, call };
    },
  };
}

async function askWire(endpoint: Endpoint, name: string, { evenIfDown }: OpenModelOptions): Promise<Wire> {
  try {
    return (await spokenWires(endpoint, name))[0] ?? 'chat';
  } catch (error) {
    if (evenIfDown && isOutage(error)) return 'chat';
    throw error;
  }
}

/** What a caller of `watchModels` sees and sets. */
export interface Watch {
  /** Takes the place of every reply. */
  fault?: ReturnType<NonNullable<ChannelOptions['inject']>>;
  exchanges: Exchange[];
  /** Why no later call can succeed. */
  fatal?: Error;
}

const watches = new AsyncLocalStorage<Watch>();

/** Shows `watch` the calls that `run` makes to any model of `modelAt`, however deep in a verifier that model is. */
export function watchModels<T>(watch: Watch, run: () => T): T {
  return watches.run(watch, run);
}

/** A model that opens on its first question, and again after a failure to open. It keeps no process alive. */
export function modelAt(address: ModelAddress): Pick<Model, 'ask'> {
  if (typeof address?.name !== 'string' || address.name === '') {
    throw new MustfailError('usage', 'Give the model as { name, baseUrl?, apiKey? }.');
  }
  checkModelSettings(address);
  const endpoint = findEndpoint(address);
  let opening: Promise<OpenModel> | undefined;
  return {
    async ask(question) {
      opening ??= openModel({ ...address, endpoint }).catch((error) => {
        opening = undefined;
        throw error;
      });
      const watch = watches.getStore();
      const { model, channel } = (await opening).connect({ inject: () => watch?.fault });
      const answer = await model.ask(question).finally(channel.close);
      if (watch) {
        const call = (watch.exchanges.at(-1)?.call ?? 0) + 1;
        watch.exchanges.push(...channel.exchanges.map((exchange) => ({ ...exchange, call })));
        watch.fatal ??= channel.fatal;
      }
      return answer;
    },
  };
}
