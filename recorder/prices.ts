import { readFileSync } from 'node:fs';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';
import { isObject, type Json } from '../harness/base/json.js';
import { unknownName } from '../harness/base/nearest.js';
import type { Prices } from './types.js';

export { priceOf } from './cost.js';

const builtIn: Prices = {
  scripted: { input: 0, output: 0 },
};

const rates = ['input', 'output', 'cached', 'cacheWrite'];
const example = '{ "my-model": { "input": 0.15, "output": 0.6 } }, in US dollars for a million tokens';

/** The built-in prices, extended and overridden by the user's JSON file. */
export function loadPrices(userFile?: string): Prices {
  if (userFile === undefined) return { ...builtIn };
  const table = readTable(userFile);
  if (!isObject(table)) throw new MustfailError('input', `${userFile}: expected prices by model, as in ${example}.`);
  for (const [model, price] of Object.entries(table)) {
    const problem = problemWith(price);
    if (problem) throw new MustfailError('input', `${userFile}, at ${JSON.stringify(model)}: ${problem}`);
  }
  return { ...builtIn, ...(table as Prices) };
}

function readTable(file: string): Json {
  try {
    const bytes = readFileSync(file);
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (cause) {
    const reason = codeOf(cause) === 'ENOENT' ? 'there is no such file' : messageOf(cause);
    throw new MustfailError('input', `${file}: ${reason}. Prices are JSON, as in ${example}.`, { cause });
  }
}

function problemWith(price: Json): string | undefined {
  if (!isObject(price)) return `expected a price, as in ${example}.`;
  for (const [name, rate] of Object.entries(price)) {
    if (!rates.includes(name)) return unknownName('key', name, rates);
    if (!Number.isFinite(rate) || (rate as number) < 0) return `"${name}" must be a number from 0 up, without quotes.`;
  }
  return 'input' in price && 'output' in price ? undefined : `give both "input" and "output", as in ${example}.`;
}
