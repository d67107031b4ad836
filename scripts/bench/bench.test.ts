import { expect, test } from 'vitest';
import { scratch } from '../../test/cli.js';
import { withEndpoint } from './endpoint.js';
import { node, timed } from './processes.js';
import { timePromptfoo } from './promptfoo.js';
import { judged } from './results.js';
import { inTurns, median } from './turns.js';

const bench = { folder: scratch(), rounds: 1 };

test('contenders take turns, and each figure is a median', async () => {
  const order = [];
  const giving = (name, values) => async () => {
    order.push(name);
    return { seconds: values.shift() };
  };
  const medians = await inTurns(3, { a: giving('a', [100, 9, 20]), b: giving('b', [1, 3, 2]) });
  expect([medians, order.join('')]).toEqual([{ a: { seconds: 20 }, b: { seconds: 2 } }, 'ababab']);
  expect(median([4, 1, 2, 10])).toBe(3);
});

test.each([
  [2, { atMost: 2 }, 'holds'],
  [2.001, { atMost: 2 }, 'missed'],
  [5, { atLeast: 5 }, 'holds'],
  [4.999, { atLeast: 5 }, 'missed'],
  [Number.NaN, { atMost: 2 }, 'missed'],
])('%d against %j: %s', (figure, target, status) => {
  expect(judged('', '', figure, target).status).toBe(status);
});

test('a contender that fails, or skips its calls, gets no figure', async () => {
  await expect(timed(bench, node('-e', 'process.exit(3)'))).rejects.toThrow('ended with 3');
  const idle = withEndpoint(bench, 0, ({ expecting }) => expecting(1, async () => {}));
  await expect(idle).rejects.toThrow('0 calls reached the endpoint, not 1');
});

test('promptfoo is not started outside a network namespace', () => {
  expect(() => timePromptfoo(bench, { origin: '', cases: 1, concurrency: 1 })).toThrow('network namespace');
});
