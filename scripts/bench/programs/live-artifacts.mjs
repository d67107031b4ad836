// Verifies one large artifact of each kind through a default gate, and prints the seconds that each took.
import { createGate, defineSpec, specVerifier } from '../../../dist/harness/index.js';

const listOf = (length, cur) => ({ items: Array.from({ length }, () => ({ qty: 2, cur })) });
const note = 'Order ORD-2210 is refunded in full. ';
const noteClauses = [{ matches: '^(?!.*\\w+@\\w+)' }, { contains: 'ORD-2210' }, { excludes: 'secret' }];
const cases = {
  items: [[{ at: '/items/*/cur', equals: 'EUR' }], listOf(2, 'EUR'), listOf(2000, 'USD')],
  blob: [noteClauses, note, note + 'a3f9'.repeat(2500)],
  text: [noteClauses, note, note.repeat(1_000_000 / note.length)],
};

const seconds = {};
for (const [name, [rules, example, live]] of Object.entries(cases)) {
  const clauses = rules.map((rule, index) => ({ id: `clause-${index}`, ...rule }));
  const spec = defineSpec({ id: name, clauses, examples: [{ artifact: example }] });
  const gate = createGate({ spec, verifier: specVerifier(spec), seed: 1 });
  await gate.verify(example, {});
  const started = performance.now();
  await gate.verify(live, {});
  seconds[name] = (performance.now() - started) / 1000;
}
console.log(JSON.stringify(seconds));
