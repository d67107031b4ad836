import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { Endpoint } from '../../recorder/types.js';
import { codeOf, MustfailError, messageOf } from '../base/error.js';
import type { ModelFlags } from './flags.js';

/** The endpoint that the flags name. Keys stay out of `process.env`, which child processes inherit. */
export function endpointOf({ baseUrl }: ModelFlags): Endpoint {
  const keys = findKeys();
  if (baseUrl !== undefined) return { baseUrl: checkedUrl(baseUrl), keys };
  if (keys.openai || keys.anthropic) return { keys };
  throw new MustfailError(
    'usage',
    'There is no endpoint to call. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, in the environment or in .env, or give --base-url for a local server.',
  );
}

export function findKeys(): NonNullable<Endpoint['keys']> {
  const saved = readDotEnv();
  const keyIn = (variable: string): string | undefined => {
    const key = process.env[variable]?.trim() || saved[variable]?.trim() || undefined;
    if (key === undefined || /^[\x20-\x7e]+$/.test(key)) return key;
    throw new MustfailError(
      'usage',
      `${variable} holds a line break or a character outside ASCII. Copy the key again.`,
    );
  };
  return { openai: keyIn('OPENAI_API_KEY'), anthropic: keyIn('ANTHROPIC_API_KEY') };
}

function readDotEnv(): NodeJS.Dict<string> {
  let bytes: Buffer;
  try {
    bytes = readFileSync('.env');
  } catch (cause) {
    // A Python virtual environment is often a folder of this name.
    if (codeOf(cause) === 'ENOENT' || codeOf(cause) === 'EISDIR') return {};
    throw new MustfailError('input', `Could not read .env: ${messageOf(cause)}.`, { cause });
  }
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  // Line by line, because Node 20's parser loses the line after one that is not an assignment.
  const lines = new TextDecoder(encoding).decode(bytes).split(/\r\n?|\n/);
  return Object.assign({}, ...lines.map((line) => parseEnv(line.trim())));
}

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.username || url?.password) {
    throw new MustfailError('usage', '--base-url holds a user or password. Put the key in OPENAI_API_KEY instead.');
  }
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return text.trim();
  throw new MustfailError(
    'usage',
    `--base-url ${JSON.stringify(text)} is not an HTTP address. Give one such as http://localhost:11434/v1.`,
  );
}
