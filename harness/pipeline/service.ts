// Drives a program that is a service: waits until it is ready, sends it one request, and waits for its background work.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pace } from '../../ledger/pipeline/types.js';
import { MustfailError, messageOf } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import type { Json, JsonObject } from '../base/json.js';
import type { Field } from '../spec/definition/field.js';
import { partsOfResponse } from './boundary/bodies.js';
import { readBody } from './boundary/http.js';
import { localNetwork } from './boundary/network.js';
import type { Program } from './program.js';

const METHODS = ['get', 'post', 'put', 'patch', 'delete'];
const POLL_MS = 25;
/** Longer than the hooks take to report new work. */
const REPORT_MS = 75;
const QUIET_MS = 200;
/** Work of the untouched run that goes on for this long with no call is taken for part of the service. */
const LONGEST_WORK_MS = 15_000;
/** The hooks cannot see the work of a loop that polls. The untouched run waits this long for any, and longer for a delivery. */
const UNSEEN_WORK_MS = 2000;
const FIRST_DELIVERY_MS = 5000;

export const REQUEST_KEYS = [...METHODS, 'headers', 'json', 'form', 'body'];

export interface Service {
  start: string;
  /** The path that answers once the service can take requests. Without one, any answer will do. */
  ready?: string;
}

export interface ServiceRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string;
  /** The body's fields, which are the context of a call that has none of its own. */
  fields?: Json;
}

export interface ServiceAnswer {
  status: number;
  chunks: JsonObject[];
}

export function readService(field: Field): Service {
  field.keys('an object such as { start: "uvicorn app:app --port $PORT", ready: /health }', ['start', 'ready']);
  const start = field.get('start').text('the command that starts the service on $PORT');
  return { start, ...(field.get('ready').given && { ready: readPath(field.get('ready')) }) };
}

export function readRequest(field: Field, texts: (field: Field) => Record<string, string>): ServiceRequest {
  const [method, ...others] = METHODS.filter((each) => field.get(each).given);
  if (!method || others.length > 0)
    return field.refuse('A scenario of a service is one request, such as { post: /tickets, json: { id: 1 } }.');
  const [json, form, body] = [field.get('json'), field.get('form'), field.get('body')];
  if ([json, form, body].filter(({ given }) => given).length > 1)
    field.refuse('Give one of "json", "form" and "body".');
  const [type, text, fields] = json.given
    ? ['application/json', jsonText(json.json()), json.json()]
    : form.given
      ? ['application/x-www-form-urlencoded', String(new URLSearchParams(texts(form))), texts(form)]
      : ['text/plain; charset=utf-8', body.given ? body.text() : undefined];
  return {
    method: method.toUpperCase(),
    path: readPath(field.get(method)),
    headers: { ...(text !== undefined && { 'content-type': type }), ...texts(field.get('headers')) },
    ...(text !== undefined && { body: text }),
    ...(fields !== undefined && { fields }),
  };
}

function readPath(field: Field): string {
  const what = 'a path that starts with a slash, such as /tickets';
  const path = field.text(what);
  return path.startsWith('/') ? path.replace(/[^!-~]+/g, encodeURIComponent) : field.expected(what);
}

/** It lies below the ports that the system hands out, so that none of the boundary's takes it first. */
export async function freePort(): Promise<number> {
  for (let tries = 1; ; tries++) {
    const network = localNetwork();
    try {
      return await network.listen(() => {}, randomInt(20_000, 30_000));
    } catch (error) {
      if (tries === 20) throw error;
    } finally {
      network.close();
    }
  }
}

interface Driving {
  program: Program;
  service: Service;
  port: number;
  request: ServiceRequest;
  readyWithinMs: number;
  /** What the untouched run gave. `undefined` in that run. */
  untouched: Pace | undefined;
  /** Whether every sink has had something. */
  hasDelivered(): boolean;
  /** Whether a model call is in flight. */
  isAsking(): boolean;
  onAnswer(answer: ServiceAnswer | Error): void;
}

export async function driveService(driving: Driving): Promise<Pace> {
  const { program, service, port, request, untouched } = driving;
  async function send({ method, path, headers, body }: ServiceRequest): Promise<ServiceAnswer> {
    const socket = await program.network.dial(port);
    const asked = { method, path, headers, host: '127.0.0.1', port, createConnection: () => socket };
    const [response] = (await once(httpRequest(asked).end(body), 'response')) as [IncomingMessage];
    return { status: Number(response.statusCode), chunks: partsOfResponse(response.headers, await readBody(response)) };
  }

  /** Gives what is still wrong, if anything. */
  async function unready(): Promise<string | undefined> {
    const silent = 'Nothing listens on $PORT. Pass it to the service, as in "--port $PORT".';
    // A connection that fails in the sandbox would be taken for one of the program's.
    if ((await program.network.look())?.listening.includes(port) === false) return silent;
    const answer = await send({ method: 'GET', path: service.ready ?? '/', headers: {} }).catch(() => undefined);
    if (!answer) return silent;
    return service.ready && answer.status >= 400 ? `${service.ready} answers with status ${answer.status}.` : undefined;
  }

  const deadline = Date.now() + driving.readyWithinMs;
  for (let problem = await unready(); problem; problem = await unready()) {
    if (!program.isAlive()) return { lagMs: 0 };
    if (Date.now() > deadline) throw new MustfailError('input', `The service did not become ready. ${problem}`);
    await sleep(POLL_MS);
  }
  await sleep(REPORT_MS);
  const idle = program.work();
  driving.onAnswer(await send(request).catch((error) => new Error(messageOf(error))));

  const answeredAt = Date.now();
  // Work that only a wrong draft brings about may be a late attempt to send it, so it is awaited until the run times out.
  const patience = untouched && !untouched.lingers ? Number.POSITIVE_INFINITY : LONGEST_WORK_MS;
  let [lastCall, lastWork, lag] = [answeredAt, answeredAt, 0];
  for (let now = answeredAt; program.isAlive(); now = await sleep(POLL_MS).then(Date.now)) {
    const called = driving.isAsking() || program.isCalling() ? now : program.lastHeard();
    if (called - Math.max(lastCall, lastWork) > REPORT_MS) lag = called - answeredAt;
    lastCall = Math.max(lastCall, called);
    if (program.work() > idle && now - lastCall < patience) lastWork = now;
    const untouchedWait = driving.hasDelivered() ? UNSEEN_WORK_MS : FIRST_DELIVERY_MS;
    const least = untouched ? untouched.lagMs && untouched.lagMs + UNSEEN_WORK_MS : lag + untouchedWait;
    if (now - Math.max(lastCall, lastWork) > QUIET_MS && now - answeredAt > Math.min(least, LONGEST_WORK_MS)) break;
  }
  return { lagMs: lag, ...(program.work() > idle && { lingers: true }) };
}
