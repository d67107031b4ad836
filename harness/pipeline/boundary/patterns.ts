// The patterns by which a pipeline file names outbound calls, and the names that the evidence gives those calls.
import type { Field } from '../../spec/definition/field.js';
import type { Address, Outgoing } from './types.js';

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|::ffff:127\..*)$/i;
const URL_PATTERN = /^(?:([a-z]+|\*)\s+)?(?:(https?|\*):\/\/)?(\[[^\]]*\]|[^/:\s]*)(?::(\d+|\*))?(\/\S*)?$/i;
/** A part of a path that may be a secret, as in the address of a webhook, or that differs from run to run. */
const TOKEN = /(?<=\/)(?=[^/]{16,})[^/]*(\d|[a-z][A-Z]\w*[a-z][A-Z]\w*[a-z][A-Z])[^/]*/g;

/** What is left out matches anything. */
export interface CallPattern {
  text: string;
  method?: string;
  scheme?: string;
  host: string;
  port?: string;
  path?: string;
}

export function readCallPattern(field: Field): CallPattern {
  const what = 'a pattern such as "POST */mail", "https://api.example.com/*" or "localhost:5432"';
  const text = field.text(what).trim();
  if (text.startsWith('unix:')) return { text, host: 'unix', port: text.slice(5) };
  const [, method, scheme, host, port, path] = URL_PATTERN.exec(text) ?? field.expected(what);
  const name = (host || '*').replace(/^\[|\]$/g, '').toLowerCase();
  return { text, method: method?.toUpperCase(), scheme: scheme?.toLowerCase(), host: name, port, path };
}

/** Whether it names a whole address, and so matches whatever is spoken there. */
export function isAddress({ method, scheme, path }: CallPattern): boolean {
  return method === undefined && scheme === undefined && path === undefined;
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

export function matchesAddress({ host, port = '*' }: CallPattern, to: Address): boolean {
  return (fits(host, to.host.toLowerCase()) || (isLoopback(host) && isLoopback(to.host))) && fits(port, `${to.port}`);
}

export function matches(pattern: CallPattern, outgoing: Outgoing): boolean {
  if (!matchesAddress(pattern, outgoing.to)) return false;
  if (outgoing.protocol !== 'http') return isAddress(pattern);
  const { method = '*', scheme, host, path = '*' } = pattern;
  const { protocol, pathname, search } = outgoing.url;
  // In `*/mail` the star stands for all that comes before, also for `/v2` after the host.
  const whole = host === '*' && pattern.port === undefined && scheme === undefined ? `*${path}` : path;
  const asked = path.includes('?') ? [pathname + search] : [pathname, pathname.replace(/\/$/, '')];
  return (
    fits(method, outgoing.method) && fits(`${scheme ?? '*'}:`, protocol) && asked.some((each) => fits(whole, each))
  );
}

function fits(glob: string, text: string): boolean {
  const [first = '', ...rest] = glob.split('*');
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return glob === text;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.slice(at).endsWith(last);
}

export function addressText({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** A pattern that matches the call. It has no query and no token, so that it can be stored and pasted. */
export function patternOf(outgoing: Outgoing): string {
  if (outgoing.protocol !== 'http') return addressText(outgoing.to);
  return `${outgoing.method} ${outgoing.url.origin}${outgoing.url.pathname.replace(TOKEN, '*')}`;
}
