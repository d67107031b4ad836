import { MustfailError } from '../harness/base/error.js';
import type { Endpoint, ModelAddress } from './types.js';

type Maker = 'OPENAI' | 'ANTHROPIC';
type Setting = (variable: string) => string | undefined;

/**
 * Where model calls go, by what is given and then by the variables that the makers' SDKs read. `saved` holds variables
 * from a file, which stay out of `process.env` because child processes inherit that.
 */
export function findEndpoint(address: Partial<ModelAddress>, saved: NodeJS.Dict<string> = {}): Endpoint {
  const { name, baseUrl: given, apiKey } = address;
  const setting: Setting = (variable) => process.env[variable]?.trim() || saved[variable]?.trim() || undefined;
  const makers = given === undefined ? chooseMakers(address, setting) : (['OPENAI', 'ANTHROPIC'] as const);
  const keyOf = (maker: Maker): string | undefined =>
    apiKey ?? (makers.includes(maker) ? checkedKey(`${maker}_API_KEY`, setting) : undefined);
  const keys = { openai: keyOf('OPENAI'), anthropic: keyOf('ANTHROPIC') };
  const option = name === undefined ? '--base-url' : 'baseUrl';
  const baseUrl = given === undefined ? makers[0] && urlOf(makers[0], setting) : checkedUrl(option, given);
  if (baseUrl !== undefined) return { baseUrl, keys };
  if (keys.openai || keys.anthropic) return { keys };
  const where = name === undefined ? 'the environment or in .env' : 'the environment';
  throw new MustfailError(
    'usage',
    `There is no endpoint to call. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, in ${where}, or give ${option} for a local server.`,
  );
}

/** Whose variables count. A key that is set beside a base URL belongs to that server, and must go to no other. */
function chooseMakers({ name, apiKey }: Partial<ModelAddress>, setting: Setting): Maker[] {
  const claude = name?.startsWith('claude');
  if (apiKey !== undefined) {
    return [claude && (apiKey.startsWith('sk-ant-') || setting('ANTHROPIC_BASE_URL')) ? 'ANTHROPIC' : 'OPENAI'];
  }
  const makers = (['OPENAI', 'ANTHROPIC'] as const).filter(
    (maker) => setting(`${maker}_API_KEY`) || setting(`${maker}_BASE_URL`),
  );
  if (new Set(makers.map((maker) => urlOf(maker, setting)?.replace(/(\/v1)?\/?$/, ''))).size <= 1) return makers;
  if (name !== undefined) return [claude ? 'ANTHROPIC' : 'OPENAI'];
  const set = makers.map((maker) => `${maker}_BASE_URL`).filter(setting);
  throw new MustfailError(
    'usage',
    `With ${set.join(' and ')} set, there are two endpoints. Choose one with --base-url.`,
  );
}

function urlOf(maker: Maker, setting: Setting): string | undefined {
  const url = setting(`${maker}_BASE_URL`);
  return url && checkedUrl(`${maker}_BASE_URL`, url);
}

function checkedKey(variable: string, setting: Setting): string | undefined {
  const key = setting(variable);
  if (key === undefined || /^[\x20-\x7e]+$/.test(key)) return key;
  throw new MustfailError('usage', `${variable} holds a line break or a character outside ASCII. Copy the key again.`);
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
