// What a hooked function does when it is called.
import { AsyncLocalStorage } from 'node:async_hooks';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isGeneratorObject } from 'node:util/types';
import type { Json } from '../../base/json.js';
import type { Hook, Order, Reading } from '../protocol.js';
import { ask, settings } from './harness.js';
import { type Path, plain, read, refit, withPart } from './values.js';

/** What the rewritten source says of a function. Each path starts at an index of the values that it passes. */
export interface Shape {
  paths: Path[];
  promises: boolean;
  /** Where a sink is given the function that it calls when it has sent, and whether that takes an error first. */
  callback?: { path: Path; errorFirst: boolean };
}

/** A verifier that calls itself on parts of the artifact is reported once. */
const within = new AsyncLocalStorage<string[]>();

/** The rewritten source calls this with the function's arguments, and its own body as `body`. */
export function callHooked(id: string, shape: Shape, values: unknown[], body: (...all: unknown[]) => unknown): unknown {
  const hook = settings.hooks.find((each) => each.id === id) as Hook;
  if (hook.answers) return answered(hook, shape.paths, values, body(...values));
  const around = within.getStore() ?? [];
  if (around.includes(id)) return body(...values);
  const order = ask<Order>({ type: 'call', hook: id, readings: shape.paths.map((path) => read(values, path)) });

  const make = (): unknown => {
    if (hook.blocked) return standIn(hook, shape, values);
    if (order.fault === 'silent') return undefined;
    if (order.fault) throw order.fault === 'crashes' ? crash(order.error) : timeOut();
    const given = (order.artifacts ?? []).reduce<unknown>(
      (all, part, at) => withPart(all, shape.paths[at] ?? [], part),
      values,
    );
    return within.run([...around, id], body, ...(given as unknown[]));
  };
  const returned = (value: unknown, promised = true): unknown => {
    const answer = ask<{ value?: Json }>({ type: 'result', id: order.id, value: plain(value), promised });
    return 'value' in answer ? refit(value, answer.value) : value;
  };
  const threw = (error: unknown): never => {
    ask({ type: 'result', id: order.id, error: String(error), refused: isRefusal(error, hook) });
    throw error;
  };

  const waitMs = (order.seconds ?? 0) * 1000;
  if ((hook.blocked || order.fault) && (shape.promises || order.promised)) {
    return (waitMs ? sleep(waitMs) : Promise.resolve()).then(make).then(returned, threw);
  }
  if (waitMs) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
  let value: unknown;
  try {
    value = make();
  } catch (error) {
    threw(error);
  }
  const isPromise = typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
  return isPromise ? (value as PromiseLike<unknown>).then(returned, threw) : returned(value, false);
}

/** Does what the sink does after sending: it calls its callback, if it was given one, and returns. */
function standIn({ returns }: Hook, { callback }: Shape, values: unknown[]): unknown {
  const result = structuredClone(returns);
  const done = callback?.path.reduce<unknown>((whole, step) => Object(whole)[step], values);
  if (typeof done === 'function') setImmediate(() => (callback?.errorFirst ? done(null, result) : done(result)));
  return result;
}

/** A class of the program's own cannot be reached from here, so the error only bears its name. */
function crash(name = 'Error'): Error {
  const known = Reflect.get(globalThis, name);
  const message = 'The verifier crashed.';
  return known === Error || known?.prototype instanceof Error
    ? new known(message)
    : Object.assign(new Error(message), { name, code: name });
}

/** Named as `AbortSignal.timeout` and the network name theirs. */
function timeOut(): Error {
  return Object.assign(new Error('The verifier timed out.'), { name: 'TimeoutError', code: 'ETIMEDOUT' });
}

/** An error that the verifier's own file throws, and that is no slip of programming, is its way to say no. */
function isRefusal(error: unknown, { file }: Hook): boolean {
  if (!(error instanceof Error)) return true;
  const thrownAt = /^\s+at .*/m.exec(error.stack ?? '')?.[0] ?? '';
  return thrownAt.includes(basename(file)) && !/^(Type|Reference|Range|Syntax)Error$/.test(error.name);
}

/** Reports what a function returns. What it streams is reported whole, once the stream has ended. */
function answered(hook: Hook, paths: Path[], values: unknown[], result: unknown): unknown {
  const readingsOf = (value: unknown): Reading[] => paths.map((path) => read({ ...values, return: value }, path));
  const chunks: Reading[][] = [];
  const keep = <Chunk>(chunk: Chunk): Chunk => {
    chunks.push(readingsOf(chunk));
    return chunk;
  };
  const report = (): void => void ask({ type: 'answer', hook: hook.id, chunks });
  async function* later(stream: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    try {
      for await (const chunk of stream) yield keep(chunk);
    } finally {
      report();
    }
  }
  function* now(stream: Iterable<unknown>): Generator<unknown> {
    try {
      for (const chunk of stream) yield keep(chunk);
    } finally {
      report();
    }
  }
  if (result instanceof Promise) return result.then((value) => answered(hook, paths, values, value));
  if (result instanceof ReadableStream)
    return result.pipeThrough(
      new TransformStream({ transform: (chunk, next) => next.enqueue(keep(chunk)), flush: report }),
    );
  if (isGeneratorObject(result))
    return Symbol.asyncIterator in result ? later(result as AsyncIterable<unknown>) : now(result);
  keep(result);
  report();
  return result;
}
