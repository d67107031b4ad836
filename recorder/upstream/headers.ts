import type { IncomingHttpHeaders } from 'node:http';
import type { Redactor } from '../redact.js';
import type { Wire } from '../types.js';
import type { Target } from './target.js';

/** A caller's own name for a call. It is stored as text and goes no further. */
export const LABEL_HEADER = 'x-mustfail-label';

const keyHeaders = ['authorization', 'x-api-key', 'api-key'];
const hopByHop = ['connection', 'keep-alive', 'transfer-encoding', 'te', 'trailer', 'upgrade', 'content-length'];
const notSent = new Set([
  ...hopByHop,
  'host',
  'expect',
  'cookie',
  'proxy-authorization',
  'proxy-connection',
  LABEL_HEADER,
]);
// Bodies are relayed decoded, and a caller that followed `location` would leave the recorder behind.
const notRelayed = new Set([...hopByHop, 'content-encoding', 'set-cookie', 'location', 'alt-svc']);
/** What a client or a reader acts on, and the ids that a provider's support asks for. */
const stored = [
  'content-type',
  'retry-after',
  'retry-after-ms',
  'x-should-retry',
  'request-id',
  'x-request-id',
  'x-litellm-response-cost',
];

export type RelayedHeaders = Record<string, string | string[]>;

export function offeredKeys(headers: IncomingHttpHeaders): string[] {
  return Object.keys(headers)
    .filter((name) => /auth|(api|subscription)[-_]?key|(token|secret)$/.test(name))
    .flatMap((name) => headers[name]?.toString().replace(/^bearer +/i, '') ?? []);
}

/** The caller's headers with `key` in place of its token. A guest has no token, and keeps the key that it sent. */
export function upstreamHeaders(
  { wire, headers, guest }: { wire: Wire; headers: IncomingHttpHeaders; guest?: boolean },
  { key, azure }: Pick<Target, 'key' | 'azure'>,
): IncomingHttpHeaders {
  const sent: IncomingHttpHeaders = { 'content-type': 'application/json' };
  if (wire === 'messages') sent['anthropic-version'] = '2023-06-01';
  for (const name in headers) {
    if (!notSent.has(name) && (guest || !keyHeaders.includes(name))) sent[name] = headers[name];
  }
  sent['accept-encoding'] = 'identity';
  if (guest || !key) return sent;
  if (wire === 'messages') sent['x-api-key'] = key;
  else sent.authorization = `Bearer ${key}`;
  // A token from Entra ID is a JWT, which Azure takes only as a bearer's.
  if (azure && wire !== 'messages' && !key.startsWith('eyJ')) sent['api-key'] = key;
  return sent;
}

export function relayedHeaders(headers: IncomingHttpHeaders, redactor: Redactor): RelayedHeaders {
  const relayed: RelayedHeaders = {};
  for (const name in headers) {
    const value = headers[name];
    if (value === undefined || notRelayed.has(name)) continue;
    relayed[name] = typeof value === 'string' ? redactor.text(value) : value.map(redactor.text);
  }
  return relayed;
}

export function storedHeaders(headers: RelayedHeaders): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of stored) if (headers[name] !== undefined) kept[name] = headers[name].toString();
  return kept;
}
