import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import type { Endpoint } from '../types.js';
import { isLoopback } from './target.js';

const CONNECT_TIMEOUT_MS = 5000;

/** Follows no redirect. Honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, except for loopback, which no proxy can reach. */
export function createDispatcher({ baseUrl }: Endpoint, stallMs: number): Dispatcher {
  // undici takes whole milliseconds only.
  const limit = Math.ceil(stallMs);
  const options = { headersTimeout: limit, bodyTimeout: limit, connect: { timeout: CONNECT_TIMEOUT_MS } };
  return baseUrl && isLoopback(baseUrl) ? new Agent(options) : new EnvHttpProxyAgent(options);
}
