import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkStored } from '../base/stored.js';
import { parseVerdictMode } from './result.js';
import { ask, jsonSpec } from './testing/ask.js';

test.each([
  [true, 'pass'],
  [false, 'fail'],
  ['PASS\n', 'pass'],
  ['review', 'review'],
  [{ verdict: true, score: 0.9, violations: null }, 'pass'],
  [undefined, 'error'],
  [null, 'error'],
  [1, 'error'],
  ['true', 'error'],
  ['passed', 'error'],
  [[], 'error'],
  [{ pass: true }, 'error'],
  [{ verdict: 'pass', violations: ['too long'] }, 'error'],
  [{ verdict: 'pass', violations: [{ clause: 'a', span: [0, 1] }] }, 'error'],
  [{ verdict: 'pass', assertions: -1 }, 'error'],
  [{ verdict: 'pass', check: { id: 'a' } }, 'error'],
])('the answer %j is a verdict of %s', async (answer, verdict) => {
  expect((await ask(() => answer)).verdict).toBe(verdict);
  expect((await ask(async () => answer)).verdict).toBe(verdict);
});

test('whatever is answered or thrown gives a result that can be stored', async () => {
  const anything = fc.anything({ withBigInt: true, withMap: true, withNullPrototype: true, withSparseArray: true });
  const claims = fc.record(
    { verdict: fc.boolean(), violations: anything, check: anything, assertions: anything, reason: anything },
    { requiredKeys: ['verdict'] },
  );
  const property = fc.asyncProperty(fc.oneof(anything, claims), async (value) => {
    const result = await ask(() => value);
    expect(checkStored('verifier-result', JSON.parse(JSON.stringify(result)), 'result')).toEqual(result);
    expect(await ask(() => Promise.reject(value))).toEqual({ verdict: 'error', reason: expect.any(String) });
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

test('a time-out is an error, and aborts the signal, even if the verifier then passes', async () => {
  let signal;
  const late = (_artifact, _context, call) => {
    signal = call.signal;
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve(true)));
  };
  expect(await ask(late, 'a', { timeoutMs: 5 })).toEqual({ verdict: 'error', reason: 'It timed out after 5 ms.' });
  expect(signal.aborted).toBe(true);
});

test('JSON arrives parsed, beside its bytes', async () => {
  const seen = [];
  await ask((artifact, _, { bytes }) => seen.push(artifact, bytes), '{ "a": 1 }', { spec: jsonSpec });
  expect(seen).toEqual([{ a: 1 }, '{ "a": 1 }']);
});

test('an unknown verdict mode names the nearest', () => {
  expect(parseVerdictMode('/a~1b/0')).toBe('/a~1b/0');
  expect(() => parseVerdictMode('throw')).toThrow('Did you mean "throws"?');
});
