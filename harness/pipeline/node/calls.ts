// What a hooked function does when it is called.
import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { exactNumber, jsonText } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import type { Hook, Order, Reading } from '../protocol.js';
import { ask, settings } from './harness.js';

const MAX_DEPTH = 32;

type Path = (string | number)[];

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
export function callHooked(
  role: string,
  shape: Shape,
  values: unknown[],
  body: (...all: unknown[]) => unknown,
): unknown {
  const hook = settings.hooks.find((each) => each.role === role) as Hook;
  const around = within.getStore() ?? [];
  if (around.includes(role)) return body(...values);
  const order = ask<Order>({ type: 'call', role: hook.role, readings: shape.paths.map((path) => read(values, path)) });

  const make = (): unknown => {
    if (hook.blocked) return standIn(hook, shape, values);
    if (order.fault === 'silent') return undefined;
    if (order.fault) throw order.fault === 'crashes' ? crash(order.error) : timeOut();
    const given = 'artifact' in order ? withPart(values, shape.paths[0] ?? [], order.artifact) : values;
    return within.run([...around, role], body, ...(given as unknown[]));
  };
  const returned = (value: unknown, promised = true): unknown => {
    const answer = ask<{ value?: Json }>({ type: 'result', id: order.id, value: plain(value), promised });
    return 'value' in answer ? refit(value, answer.value) : value;
  };
  const threw = (error: unknown): never => {
    ask({ type: 'result', id: order.id, error: String(error) });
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

function read(values: unknown, path: Path): Reading {
  let whole = Object(values);
  for (const step of path) {
    if (!(step in Object(whole))) return { missing: String(step), known: isRecord(whole) ? Object.keys(whole) : [] };
    whole = whole[step];
  }
  return { value: plain(whole) };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function plain(value: unknown, around: unknown[] = []): Json {
  if (typeof value === 'bigint') return exactNumber(String(value));
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return value;
  if (!isRecord(value) || around.includes(value) || around.length >= MAX_DEPTH) return null;
  const inner = (part: unknown): Json => plain(part, [...around, value]);
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (typeof value.toJSON === 'function') return inner(value.toJSON());
  if (Array.isArray(value) || value instanceof Set) return [...value].map(inner);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const kept = entries.filter(([, part]) => part !== undefined && typeof part !== 'function');
  return Object.fromEntries(kept.map(([name, part]) => [name, inner(part)]));
}

/** A copy with another part at the end of the path. The program's own value is left as it is. */
function withPart(whole: unknown, [step, ...rest]: Path, part: unknown): unknown {
  if (step === undefined) return refit(whole, part);
  const copy = Array.isArray(whole) ? [...whole] : Object.assign(sameKind(whole), whole);
  return Object.assign(copy, { [step]: withPart(Object(whole)[step], rest, part) });
}

/** The JSON value `next` in the classes of `old`, as far as the two have the same shape. */
function refit(old: unknown, next: unknown): unknown {
  if (jsonText(plain(old)) === jsonText(next)) return old;
  if (typeof old === 'bigint' && Number.isInteger(next)) return BigInt(next as number);
  if (old instanceof Uint8Array && typeof next === 'string') return Buffer.from(next);
  if (!isRecord(old) || !isRecord(next) || Array.isArray(old) !== Array.isArray(next)) return next;
  const parts = Object.entries(next).map(([name, part]) => [name, refit(old[name], part)]);
  return Object.assign(Array.isArray(next) ? [] : sameKind(old), Object.fromEntries(parts));
}

function sameKind(value: unknown): object {
  return Object.create(Object.getPrototypeOf(Object(value)));
}
