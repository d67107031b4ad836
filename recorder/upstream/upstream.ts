import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { abandoned, deliver, exchangeOf } from '../call.js';
import { readReply } from '../read.js';
import { createRedactor, queryKeys, secretsOf } from '../redact.js';
import { isOutOfCredit, lacksChat, meantStatus } from '../refusal.js';
import type { Call, Endpoint, RecorderOptions } from '../types.js';
import { attempt, type UpstreamAttempt } from './attempt.js';
import { backoffMs, fatalError, type Health, isDown, isHopeless, isTransient } from './failure.js';
import { offeredKeys, upstreamHeaders } from './headers.js';
import { createOutputCaps } from './output-cap.js';
import { isLoopback, type Target, targetOf } from './target.js';

interface Upstream {
  forward(call: Call): Promise<void>;
  close(): Promise<void>;
}

interface Settings extends Pick<RecorderOptions, 'throttle'> {
  endpoint: Endpoint;
  maxAttempts: number;
  stallMs: number;
}

/** An endpoint that has never answered gets fewer tries, so that a wrong address is reported quickly. */
const MAX_FIRST_CONNECTS = 2;

const unsent: UpstreamAttempt = { outcome: { response: null, failure: abandoned }, headers: {}, relayed: false };

/** The one place where calls reach an endpoint, and where they are retried. */
export function createUpstream({ endpoint, maxAttempts, stallMs, throttle }: Settings): Upstream {
  const dispatcher = createDispatcher(endpoint, stallMs);
  const ownSecrets = secretsOf(Object.values(endpoint.keys ?? {}));
  const health: Health = { worked: false, failedAttempts: 0, gaveUp: false };
  const caps = createOutputCaps();
  let pausedUntil = 0;
  let speaksChat: boolean | undefined;

  /** Waits out this call's backoff and any pause of all calls, which may grow meanwhile. */
  async function awaitTurn(notBefore: number, signal: AbortSignal): Promise<void> {
    const remaining = (): number => Math.max(notBefore, pausedUntil) - Date.now();
    try {
      while (remaining() > 0) await sleep(remaining(), undefined, { signal });
      await throttle?.acquire(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  function nextWait({ outcome, relayed }: UpstreamAttempt, number: number): number | undefined {
    const neverUp = outcome.failure?.kind === 'unreachable' && !health.worked && number >= MAX_FIRST_CONNECTS;
    // A run times out before one call has stalled six times, so the stalls of all calls count together.
    const mute = outcome.failure?.kind === 'stalled' && isHopeless(health);
    health.gaveUp ||= number >= maxAttempts && isTransient(outcome);
    const isLast = relayed || neverUp || mute || number >= maxAttempts || isDown(health);
    const wait = isLast ? undefined : backoffMs(outcome, number);
    if (wait !== undefined && outcome.response && meantStatus(outcome.response) === 429) {
      pausedUntil = Math.max(pausedUntil, Date.now() + wait);
      throttle?.pause(wait);
    }
    return wait;
  }

  /** Most providers that speak messages beside chat completions have keys of their own, and Anthropic's is not theirs. */
  async function aim(call: Call): Promise<Target> {
    const target = targetOf(endpoint, call);
    if (call.wire !== 'messages' || call.guest || endpoint.doubts?.anthropic !== 'unconfirmed') return target;
    speaksChat ??= await askIfChatIsSpoken(call.signal);
    return speaksChat === false ? target : { ...target, key: undefined, withheld: true };
  }

  /** With no key, and a body that generates nothing. An endpoint that is in trouble is asked again by the next call. */
  async function askIfChatIsSpoken(signal: AbortSignal): Promise<boolean | undefined> {
    const { origin, path, query } = targetOf(endpoint, { wire: 'chat', request: { path: '', body: '' } });
    const headers = { 'content-type': 'application/json' };
    try {
      const reply = await dispatcher.request({
        origin,
        path: path + query,
        method: 'POST',
        headers,
        body: '{}',
        signal,
      });
      const response = { status: reply.statusCode, headers: {}, body: await reply.body.text() };
      return isTransient({ response }) ? undefined : !lacksChat(response);
    } catch {
      return undefined;
    }
  }

  async function forward(call: Call): Promise<void> {
    const target = await aim(call);
    const method = call.resource === 'models' ? 'GET' : 'POST';
    const to = {
      origin: target.origin,
      path: target.path + target.query,
      method,
      headers: upstreamHeaders(call, target),
    };
    const brought = [...queryKeys(target.query), ...(call.guest ? offeredKeys(call.headers) : [])];
    const secrets = [...ownSecrets, ...secretsOf(brought)];

    for (let number = 1, notBefore = 0; ; number++) {
      await awaitTurn(notBefore, call.signal);
      const startedAt = performance.now();
      const redactor = createRedactor(secrets);
      const body = call.cap ? caps.fit(call.request.body, call.cap) : call.request.body;
      const request = { ...to, body: method === 'GET' ? null : body };
      const result = call.signal.aborted ? unsent : await attempt(dispatcher, request, call, redactor);
      const { outcome } = result;
      const exchange = exchangeOf(call, number, outcome, startedAt);
      exchange.request = { path: redactor.text(exchange.request.path), body: redactor.text(body) };
      if (exchange.label) exchange.label = redactor.text(exchange.label);
      if (redactor.found) exchange.redacted = true;
      call.record(exchange);
      if (call.cap && number < maxAttempts && caps.learn(exchange, call.cap)) continue;

      // A wrong address may answer 200 with a web page, so the status is believed only once a reply has been read.
      const answered =
        (outcome.response ? meantStatus(outcome.response) : 500) < 300 &&
        !isOutOfCredit(outcome.response) &&
        (health.worked || readReply(exchange).stop !== 'failed');
      // Many servers that chat well have no embeddings, and some list their models to anyone.
      const telling = !call.resource && outcome.failure !== abandoned;
      if (answered && !call.resource) Object.assign(health, { worked: true, failedAttempts: 0, gaveUp: false });
      else if (telling) health.failedAttempts++;
      const wait = nextWait(result, number);
      if (wait === undefined) {
        const error = telling && !answered ? fatalError(call.wire, result, target, health) : undefined;
        if (error) call.fail(error);
        return conclude(call, result);
      }
      notBefore = Date.now() + wait;
    }
  }

  return { forward, close: () => dispatcher.destroy() };
}

function conclude({ caller }: Call, { outcome, headers, relayed }: UpstreamAttempt): void {
  if (!relayed) deliver(caller, outcome, headers);
  else if (outcome.failure) caller.cut();
  else caller.end();
}

const CONNECT_TIMEOUT_MS = 5000;

/** Follows no redirect. Honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, except for loopback, which no proxy can reach. */
function createDispatcher({ baseUrl }: Endpoint, stallMs: number): Dispatcher {
  // undici takes whole milliseconds only.
  const limit = Math.ceil(stallMs);
  const options = { headersTimeout: limit, bodyTimeout: limit, connect: { timeout: CONNECT_TIMEOUT_MS } };
  return baseUrl && isLoopback(baseUrl) ? new Agent(options) : new EnvHttpProxyAgent(options);
}
