import { statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { findEndpoint } from '../../recorder/endpoint.js';
import type { Endpoint } from '../../recorder/types.js';
import { readTextFile } from '../base/text-file.js';
import type { ModelFlags } from './flags.js';

/** The endpoint that the flags name. Unlike the library, a command also reads `.env`. */
export function endpointOf({ baseUrl, wire }: ModelFlags): Endpoint {
  return findEndpoint({ baseUrl, wire }, readDotEnv());
}

/** Whether a key or a base URL is set, in the environment or in `.env`. */
export function hasEndpoint(): boolean {
  const variables = Object.entries(process.env).concat(Object.entries(readDotEnv()));
  return variables.some(([name, value]) => /^(OPENAI|ANTHROPIC)_(API_KEY|BASE_URL)$/.test(name) && value?.trim());
}

function readDotEnv(): NodeJS.Dict<string> {
  // A Python virtual environment is often a folder of this name.
  if (statSync('.env', { throwIfNoEntry: false })?.isDirectory() !== false) return {};
  // Line by line, because Node 20's parser loses the line after one that is not an assignment.
  const lines = readTextFile('.env').split('\n');
  return Object.assign({}, ...lines.map((line) => parseEnv(line.trim())));
}
