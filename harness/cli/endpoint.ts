import { statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { Endpoint } from '../../recorder/types.js';
import { MustfailError } from '../base/error.js';
import { readTextFile } from '../base/text-file.js';
import type { ModelFlags } from './flags.js';

type Settings = (variable: string) => string | undefined;

/** The endpoint that the flags name. Keys stay out of `process.env`, which child processes inherit. */
export function endpointOf(flags: ModelFlags): Endpoint {
  const saved = readDotEnv();
  const setting: Settings = (variable) => process.env[variable]?.trim() || saved[variable]?.trim() || undefined;
  const keys = { openai: keyIn('OPENAI_API_KEY', setting), anthropic: keyIn('ANTHROPIC_API_KEY', setting) };
  const baseUrl = flags.baseUrl === undefined ? configuredUrl(setting) : checkedUrl('--base-url', flags.baseUrl);
  if (baseUrl !== undefined) return { baseUrl, keys };
  if (keys.openai || keys.anthropic) return { keys };
  throw new MustfailError(
    'usage',
    'There is no endpoint to call. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, in the environment or in .env, or give --base-url for a local server.',
  );
}

function keyIn(variable: string, setting: Settings): string | undefined {
  const key = setting(variable);
  if (key === undefined || /^[\x20-\x7e]+$/.test(key)) return key;
  throw new MustfailError('usage', `${variable} holds a line break or a character outside ASCII. Copy the key again.`);
}

/** A key that is set beside an SDK's base URL belongs to that server, and must not go to the hosted API instead. */
function configuredUrl(setting: Settings): string | undefined {
  const makers = ['OPENAI', 'ANTHROPIC'].filter((maker) => setting(`${maker}_API_KEY`) || setting(`${maker}_BASE_URL`));
  const variables = makers.map((maker) => `${maker}_BASE_URL`);
  const urls = variables.map((variable) => {
    const url = setting(variable);
    return url && checkedUrl(variable, url);
  });
  if (new Set(urls.map((url) => url?.replace(/(\/v1)?\/?$/, ''))).size <= 1) return urls[0];
  const set = variables.filter(setting).join(' and ');
  throw new MustfailError('usage', `With ${set} set, there are two endpoints. Choose one with --base-url.`);
}

function readDotEnv(): NodeJS.Dict<string> {
  // A Python virtual environment is often a folder of this name.
  if (statSync('.env', { throwIfNoEntry: false })?.isDirectory() !== false) return {};
  // Line by line, because Node 20's parser loses the line after one that is not an assignment.
  const lines = readTextFile('.env').split('\n');
  return Object.assign({}, ...lines.map((line) => parseEnv(line.trim())));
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
