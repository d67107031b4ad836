import { wirePaths } from '../call.js';
import type { Endpoint, Wire } from '../types.js';

/** Where the calls of one wire format go. */
export interface Target {
  origin: string;
  path: string;
  /** The base URL's own query, without its `?`. */
  query: string;
  key: string | undefined;
  keyVariable: string;
}

const makers = {
  openai: { baseUrl: 'https://api.openai.com', keyVariable: 'OPENAI_API_KEY' },
  anthropic: { baseUrl: 'https://api.anthropic.com', keyVariable: 'ANTHROPIC_API_KEY' },
};

/** A key goes only with its own maker's wire formats, so that one provider never sees another's. */
export function targetOf(endpoint: Endpoint, wire: Wire): Target {
  const maker = wire === 'messages' ? 'anthropic' : 'openai';
  const { origin, pathname, search } = new URL(endpoint.baseUrl ?? makers[maker].baseUrl);
  const base = pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  // Some providers' base URLs hold another version than v1, or go on after it.
  const path = (/\/v\d+[a-z\d]*(\/|$)/.test(base) ? base : `${base}/v1`) + wirePaths[wire];
  return { origin, path, query: search.slice(1), key: endpoint.keys?.[maker], keyVariable: makers[maker].keyVariable };
}

/** Only the query of the caller's path is used, so no caller can aim the key at another resource. */
export function pathFor({ path, query }: Target, callersPath: string): string {
  const mark = callersPath.indexOf('?');
  const queries = [query, mark === -1 ? '' : callersPath.slice(mark + 1)].filter(Boolean);
  return queries.length > 0 ? `${path}?${queries.join('&')}` : path;
}

export function isLoopback(origin: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(origin).hostname);
}
