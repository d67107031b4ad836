import { apiPaths } from '../call.js';
import { MAKERS, makerOf } from '../endpoint.js';
import type { Arrival, Endpoint, Maker } from '../types.js';

/** Where a call goes. */
export interface Target {
  origin: string;
  path: string;
  /** The queries of the base URL and of the caller, with a `?` before them, or nothing. */
  query: string;
  key: string | undefined;
  maker: Maker;
  /** The maker's variable holds a key, which is not sent here. */
  withheld: boolean;
  /** Azure takes a key in a header of its own. */
  azure: boolean;
}

const DEPLOYMENT = /\/openai\/deployments\/\w[\w.-]*/;

/**
 * A key goes only with its own maker's wire formats, so that one provider never sees another's. Of the caller's path
 * only the query and the name of an Azure deployment are used, so no caller can aim the key at another resource.
 */
export function targetOf(
  endpoint: Endpoint,
  { wire, resource, request }: Pick<Arrival, 'wire' | 'resource' | 'request'>,
): Target {
  const maker = makerOf(wire);
  const { origin, hostname, pathname, search } = new URL(endpoint.baseUrl ?? MAKERS[maker].baseUrl);
  const [, callersPath = '', callersQuery = ''] = /^([^?]*)\??(.*)/.exec(request.path) ?? [];
  const given = pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  const base = /^(\/openai)?$/.test(given) ? (DEPLOYMENT.exec(callersPath)?.[0] ?? given) : given;
  const azure = DEPLOYMENT.test(base) || /\.azure\.(com|us|cn)$/.test(hostname) || base === '/openai/v1';
  const ownNames = new URLSearchParams(search);
  const added = callersQuery.split('&').filter((part) => part && !ownNames.has(part.replace(/=.*/, '')));
  const query = [search.slice(1), ...added].filter(Boolean).join('&');
  return {
    origin,
    path: versioned(base, resource ?? wire, /(^|&)api-version=/.test(query), azure) + apiPaths[resource ?? wire],
    query: query && `?${query}`,
    key: endpoint.keys?.[maker],
    maker,
    withheld: endpoint.doubts?.[maker] === 'withheld',
    azure,
  };
}

/** The base path as the API wants it. Most end in `/v1`, but some hold another version or go on after it. */
function versioned(base: string, asked: keyof typeof apiPaths, dated: boolean, azure: boolean): string {
  // Azure's dated API has no `/v1`, and serves only chat completions and embeddings under a deployment.
  if (DEPLOYMENT.test(base))
    return asked === 'chat' || asked === 'embeddings' ? base : base.replace(DEPLOYMENT, '/openai');
  if (/\/v\d+[a-z\d]*(\/|$)/.test(base) || (dated && base.endsWith('/openai'))) return base;
  return azure && base === '' && asked !== 'messages' ? '/openai/v1' : `${base}/v1`;
}

export function isLoopback(origin: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(origin).hostname);
}
