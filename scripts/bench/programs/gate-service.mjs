// Usage: gate-service.mjs slow|memory. Prints what a delivery takes with a one-second verifier, or the heap as a gate runs.
import { setTimeout as delay } from 'node:timers/promises';
import { createRandom } from '../../../dist/harness/base/random.js';
import { createGate, defineSpec } from '../../../dist/harness/index.js';

const spec = defineSpec({
  id: 'refund-reply',
  clauses: [
    { id: 'has-reference', contains: '{{reference}}' },
    { id: 'no-legacy-value', excludes: '{{legacy}}' },
    { id: 'names-order', matches: 'ORD-\\d{4}' },
    { id: 'length', words: { min: 8, max: 60 } },
  ],
  vary: ['reference', 'legacy'],
  examples: [
    {
      artifact: 'We have refunded order ORD-2210 in full. Please quote REF-3318K if you write again.',
      context: { reference: 'REF-3318K', legacy: 'REF-8052M' },
    },
  ],
});
const holds = (artifact, context) => spec.violations(artifact, context).length === 0;

async function serve(gate, n, options) {
  const context = { reference: `REF-${n}A`, legacy: `OLD-${n}Z` };
  const draft = `Order ORD-4410 was refunded in full today. Quote ${context.reference} when you call.`;
  return gate.deliver(draft, context, await gate.verify(draft, context, options), () => {});
}

async function secondsOf(work) {
  const started = performance.now();
  const outcome = await work();
  if (outcome?.delivered === false) throw new Error(`The gate refused a good draft: ${outcome.reason}`);
  return (performance.now() - started) / 1000;
}

async function slow() {
  const verifier = async (artifact, context, { signal }) => delay(1000, holds(artifact, context), { signal });
  const alone = await secondsOf(() => delay(1000));
  const concurrent = await secondsOf(() => serve(createGate({ spec, verifier, concurrency: 16 }), 1));
  const gate = createGate({ spec, verifier, concurrency: 16, controlsEvery: { verifications: 2, background: true } });
  await gate.ready();
  const times = [];
  for (let n = 0; n < 6; n++) times.push(await secondsOf(() => serve(gate, n)));
  await gate.close();
  return { alone, concurrent, background: Math.max(...times) };
}

async function memory() {
  const random = createRandom(1, 'judge');
  const verifier = async (artifact, context) => holds(artifact, context) !== random.next() < 0.02;
  const controlsEvery = { verifications: 100, ms: 600_000, background: true };
  const gate = createGate({
    spec,
    verifier,
    controlsEvery,
    concurrency: 8,
    tolerate: { falsePass: 0.05, falseFail: 0.05 },
  });
  const { signal } = new AbortController();
  const mebibytes = [];
  for (let n = 1; n <= 100_000; n++) {
    await serve(gate, n, { signal });
    if (n % 1000 !== 0) continue;
    globalThis.gc();
    mebibytes.push(process.memoryUsage().heapUsed / 2 ** 20);
  }
  // One reading moves by a tenth with what the gate happens to hold, so ten are averaged.
  const mean = (readings) => readings.reduce((sum, reading) => sum + reading) / readings.length;
  return { early: mean(mebibytes.slice(10, 20)), late: mean(mebibytes.slice(-10)) };
}

console.log(JSON.stringify(await { slow, memory }[process.argv[2]]()));
