import { MustfailError } from '../harness/base/error.js';
import type { Endpoint, Maker, ModelAddress } from './types.js';

type Variables = NodeJS.Dict<string>;

/** A key, and the base URL that was set beside it. */
interface Setting {
  key: string | undefined;
  url: string | undefined;
}

export const MAKERS: Record<Maker, { baseUrl: string; keyVariable: string; urlVariable: string }> = {
  openai: { baseUrl: 'https://api.openai.com', keyVariable: 'OPENAI_API_KEY', urlVariable: 'OPENAI_BASE_URL' },
  anthropic: {
    baseUrl: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
  },
};
const BOTH: Maker[] = ['openai', 'anthropic'];

/** The providers whose keys can be told by their form, each by the domain of its API. */
const KEY_FORMS: Record<string, RegExp> = {
  'anthropic.com': /^sk-ant-/,
  'openai.com': /^sk-(?:proj|svcacct|admin)-|^sk-\w{20}T3BlbkFJ/,
  'openrouter.ai': /^sk-or-/,
  'googleapis.com': /^AIza/,
  'groq.com': /^gsk_/,
  'x.ai': /^xai-/,
};

/**
 * Where model calls go, by what is given and then by the variables that the makers' SDKs read, and which keys may go
 * there. `saved` holds variables from a file, which stay out of `process.env` because child processes inherit that.
 */
export function findEndpoint(address: Partial<ModelAddress>, saved: Variables = {}): Endpoint {
  const { name, baseUrl: given, apiKey, wire } = address;
  const option = name === undefined ? '--base-url' : 'baseUrl';
  const makers = given === undefined ? chooseMakers(address, saved) : BOTH;
  const baseUrl = given === undefined ? makers[0] && urlOf(makers[0], saved) : checkedUrl(option, given);
  if (apiKey !== undefined) {
    const takers = baseUrl === undefined ? makers : BOTH;
    return { ...(baseUrl && { baseUrl }), keys: Object.fromEntries(takers.map((maker) => [maker, apiKey])) };
  }
  if (baseUrl === undefined && makers.length === 0) {
    const where = name === undefined ? 'the environment or in .env' : 'the environment';
    throw new MustfailError(
      'usage',
      `There is no endpoint to call. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, in ${where}, or give ${option} for a local server.`,
    );
  }

  const keys: NonNullable<Endpoint['keys']> = {};
  const doubts: NonNullable<Endpoint['doubts']> = {};
  for (const maker of makers) {
    const to = baseUrl ?? MAKERS[maker].baseUrl;
    const offers = settingsOf(maker, saved).flatMap(({ key, url }) =>
      key === undefined ? [] : { key, claim: claimOf(maker, { key, url }, to) },
    );
    const offer = offers.find(({ claim }) => claim === 'own') ?? offers.find(({ claim }) => claim === 'unknown');
    if (offer) keys[maker] = checkedKey(maker, offer.key);
    if (offers.length > 0 && offer?.claim !== 'own') doubts[maker] = offer ? 'unconfirmed' : 'withheld';
  }
  // One key in both variables is a gateway's, and a named wire format says which variable is meant.
  for (const maker of BOTH) {
    const meant = keys.openai === keys.anthropic || (wire !== undefined && makerOf(wire) === maker);
    if (meant && doubts[maker] === 'unconfirmed') delete doubts[maker];
  }
  return { ...(baseUrl && { baseUrl }), keys, ...(Object.keys(doubts).length > 0 && { doubts }) };
}

export function makerOf(wire: ModelAddress['wire']): Maker {
  return wire === 'messages' ? 'anthropic' : 'openai';
}

/** Whether a key is the own key of the server at `to`, is known to be another's, or may be either. */
function claimOf(maker: Maker, { key = '', url }: Setting, to: string): 'own' | 'foreign' | 'unknown' {
  const { origin, hostname } = new URL(to);
  if (url !== undefined && URL.canParse(url) && new URL(url).origin === origin) return 'own';
  const domains = Object.keys(KEY_FORMS);
  const host = domains.find((domain) => `.${hostname}`.endsWith(`.${domain}`));
  const issuer = domains.find((domain) => KEY_FORMS[domain]?.test(key));
  if (issuer !== undefined && issuer === host) return 'own';
  if (url !== undefined) return 'foreign';
  // A server that stands in for Anthropic can be told by its wire format. One that stands in for the others cannot.
  if (issuer !== undefined)
    return host === undefined && maker === 'anthropic' && issuer === 'anthropic.com' ? 'unknown' : 'foreign';
  const hosted = BOTH.find((each) => MAKERS[each].baseUrl === origin);
  if (hosted === undefined) return 'unknown';
  return hosted === maker ? 'own' : 'foreign';
}

/** The environment's first. A file that sets a key beside its URL lends that URL to no other key. */
function settingsOf(maker: Maker, saved: Variables): Setting[] {
  const { keyVariable, urlVariable } = MAKERS[maker];
  const [ofProcess, ofFile] = [process.env, saved].map((variables) => ({
    key: variables[keyVariable]?.trim() || undefined,
    url: variables[urlVariable]?.trim() || undefined,
  })) as [Setting, Setting];
  return [
    { key: ofProcess.key, url: ofProcess.url ?? (ofFile.key === undefined ? ofFile.url : undefined) },
    { key: ofFile.key, url: ofFile.url ?? (ofProcess.key === undefined ? ofProcess.url : undefined) },
  ];
}

/** Whose variables count when no base URL is given. */
function chooseMakers({ name, apiKey }: Partial<ModelAddress>, saved: Variables): Maker[] {
  const claude = name?.startsWith('claude');
  if (apiKey !== undefined) {
    const toAnthropic = claude && (urlOf('anthropic', saved) || !urlOf('openai', saved));
    return [apiKey.startsWith('sk-ant-') || toAnthropic ? 'anthropic' : 'openai'];
  }
  const makers = BOTH.filter((maker) => settingsOf(maker, saved).some(({ key, url }) => key ?? url));
  if (new Set(makers.map((maker) => urlOf(maker, saved)?.replace(/(\/v1)?\/?$/, ''))).size <= 1) return makers;
  if (name !== undefined) return [claude ? 'anthropic' : 'openai'];
  const set = makers.filter((maker) => urlOf(maker, saved)).map((maker) => MAKERS[maker].urlVariable);
  throw new MustfailError(
    'usage',
    `With ${set.join(' and ')} set, there are two endpoints. Choose one with --base-url.`,
  );
}

function urlOf(maker: Maker, saved: Variables): string | undefined {
  const url = settingsOf(maker, saved).find((setting) => setting.url)?.url;
  return url && checkedUrl(MAKERS[maker].urlVariable, url);
}

function checkedKey(maker: Maker, key: string): string {
  if (/^[\x20-\x7e]+$/.test(key)) return key;
  throw new MustfailError(
    'usage',
    `${MAKERS[maker].keyVariable} holds a line break or a character outside ASCII. Copy the key again.`,
  );
}

function checkedUrl(source: string, text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.username || url?.password) {
    throw new MustfailError('usage', `${source} holds a user or password. Put the key in OPENAI_API_KEY instead.`);
  }
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return text.trim();
  throw new MustfailError(
    'usage',
    `${source} ${JSON.stringify(text)} is not an HTTP address. Give one such as http://localhost:11434/v1.`,
  );
}
