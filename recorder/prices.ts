import { MustfailError } from '../harness/base/error.js';
import { isObject, type Json } from '../harness/base/json.js';
import { unknownName } from '../harness/base/nearest.js';
import { parseJson } from '../harness/base/parse-json.js';
import { readTextFile } from '../harness/base/text-file.js';
import type { Prices } from './types.js';

/** List prices as genai-prices 0.2.3 (November 2026) has them. Models priced by prompt length are left out. */
const builtIn: Prices = {
  scripted: { input: 0, output: 0 },
  'gpt-4o': { input: 2.5, output: 10, cached: 1.25 },
  'gpt-4o-mini': { input: 0.15, output: 0.6, cached: 0.075 },
  'gpt-4.1': { input: 2, output: 8, cached: 0.5 },
  'gpt-4.1-mini': { input: 0.4, output: 1.6, cached: 0.1 },
  'gpt-5': { input: 1.25, output: 10, cached: 0.125 },
  'gpt-5-mini': { input: 0.25, output: 2, cached: 0.025 },
  'gpt-5.4-mini': { input: 0.75, output: 4.5, cached: 0.075 },
  'claude-haiku-4-5': { input: 1, output: 5, cached: 0.1, cacheWrite: 1.25 },
  'claude-sonnet-5': { input: 2, output: 10, cached: 0.2, cacheWrite: 2.5 },
  'claude-opus-5': { input: 5, output: 25, cached: 0.5, cacheWrite: 6.25 },
};

const rates = ['input', 'output', 'cached', 'cacheWrite'];
const example = '{ "my-model": { "input": 0.15, "output": 0.6 } }, in US dollars for a million tokens';

/** The built-in prices, extended and overridden by the user's JSON file. */
export function loadPrices(userFile?: string): Prices {
  if (userFile === undefined) return { ...builtIn };
  const table = parseJson(readTextFile(userFile), userFile);
  if (!isObject(table)) throw new MustfailError('input', `${userFile}: expected prices by model, as in ${example}.`);
  for (const [model, price] of Object.entries(table)) {
    const problem = problemWith(price);
    if (problem) throw new MustfailError('input', `${userFile}, at ${JSON.stringify(model)}: ${problem}`);
  }
  return { ...builtIn, ...(table as Prices) };
}

function problemWith(price: Json): string | undefined {
  if (!isObject(price)) return `expected a price, as in ${example}.`;
  for (const [name, rate] of Object.entries(price)) {
    if (!rates.includes(name)) return unknownName('key', name, rates);
    if (!Number.isFinite(rate) || (rate as number) < 0) return `"${name}" must be a number from 0 up, without quotes.`;
  }
  return 'input' in price && 'output' in price ? undefined : `give both "input" and "output", as in ${example}.`;
}
