import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../test/cli.js';
import { costOf, priceOf, sumCosts } from './cost.js';
import { loadPrices } from './prices.js';
import { createTally, describeSummary } from './tally.js';
import { chunk, completion } from './testing/endpoint.js';

const prices = { m: { input: 3, output: 15, cached: 0.3, cacheWrite: 3.75 }, free: { input: 0, output: 0 } };
const exchange = (model, body, status = 200, wire = 'chat') => ({
  wire,
  request: { body: JSON.stringify({ model }) },
  response: { status, headers: {}, body: typeof body === 'string' ? body : JSON.stringify(body) },
});
const cached = {
  input_tokens: 100,
  cache_read_input_tokens: 1000,
  cache_creation_input_tokens: 200,
  output_tokens: 10,
};

test.each([
  ['fresh, cached and cache-writing tokens', exchange('m', { content: [], usage: cached }, 200, 'messages'), 0.0015],
  ["the provider's own figure", exchange('m', completion({}, { usage: { cost: 0.5 } })), 0.5],
  ['an unknown model', exchange('other', completion({})), null],
  ['a model named like a property of every object', exchange('constructor', completion({})), null],
  ['a reply with no usage', exchange('m', completion({}, { usage: null })), null],
  ['a stream cut off before its usage', exchange('m', chunk({ content: 'A' })), null],
  ['a free model with no usage', exchange('free', completion({}, { usage: null })), 0],
  ['an error', exchange('other', {}, 429), 0],
  ['no reply', { ...exchange('other', {}), response: null }, 0],
  ['an injected fault', { ...exchange('m', completion({})), injected: 'empty' }, 0],
])('the cost of %s', (_, given, cost) => {
  expect(costOf(given, prices)).toBe(cost);
});

test('costs add as decimals, and one that is unknown makes the sum unknown', () => {
  expect([[0.1, 0.2], [0.1, null], []].map(sumCosts)).toEqual([0.3, null, 0]);
});

const load = (content) => loadPrices(join(scratch({ 'prices.json': content }), 'prices.json'));

test.each(['utf8', 'utf16le'])(
  "a user's file in %s with a BOM extends and overrides the built-in prices",
  (encoding) => {
    const own = { m: prices.m, 'gpt-4o': prices.free };
    const loaded = load(Buffer.from(`\uFEFF${JSON.stringify(own)}`, encoding));
    expect(loaded).toMatchObject({ ...own, scripted: prices.free });
    expect(priceOf('gpt-4o-2024-05-13', loaded)).toBeUndefined();
  },
);

test.each([
  ['{"m": {"input": 1, "ouput": 2}}', 'at "m": Unknown key "ouput". Did you mean "output"?'],
  ['{"m": {"input": "1", "output": 2}}', '"input" must be a number'],
  ['{"m": {"input": 1, "output": -2}}', '"output" must be a number'],
  ['{"m": {"input": 1}}', 'give both'],
  ['{"m": 1}', 'expected a price'],
  ['[]', 'expected prices by model'],
  ['m: 1', 'prices.json:1: This is not valid JSON'],
])('the price file %s is refused', (content, message) => {
  expect(() => load(content)).toThrow(message);
});

test('tokens that no reply counted are unknown, not 0', () => {
  const tally = createTally(prices);
  tally.add(exchange('m', completion({}, { usage: null })));
  expect(tally.summary()).toMatchObject({ tokens: null, withoutUsage: 1 });
  expect(describeSummary(tally.summary())).toContain('tokens   unknown; 1 reply gave no counts');
  tally.add(exchange('m', completion({})));
  expect(tally.summary().tokens.input).toBeGreaterThan(0);
});
