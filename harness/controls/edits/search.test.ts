import { expect, it } from 'vitest';
import { audit, defineSpec } from '../../index.js';

const sumOf = (text) => text.split('+').reduce((sum, term) => sum + Number(term), 0);
const termsOf = (text) => String((text.match(/\d+/g) ?? []).toSorted());
const totalOf = ({ lines }) => lines.reduce((sum, { qty, price }) => sum + qty * price, 0);

/** In each spec the last clause cannot be broken alone by one blind edit. */
it.each([
  [
    'an answer that only states the target',
    {
      hits: (text, { target }) => sumOf(text) === target,
      given: (text, { numbers }) => termsOf(text) === termsOf(`${numbers}`),
    },
    { artifact: '25 + 35 + 7', context: { numbers: [7, 25, 35], target: 67 } },
  ],
  [
    'two terms that change together',
    {
      hits: (text, { target }) => /^\d+ \+ \d+$/.test(text) && sumOf(text) === target,
      even: (text) => text.split('+').every((term) => term % 2 === 0),
    },
    { artifact: '4120 + 3358', context: { target: 7478 } },
  ],
  [
    'a quantity and the total that follows from it',
    { adds: (order) => order.total === totalOf(order), some: ({ lines }) => lines.every(({ qty }) => qty >= 0) },
    {
      artifact: {
        lines: [
          { qty: 3, price: 17 },
          { qty: 2, price: 40 },
        ],
        total: 131,
      },
    },
  ],
  [
    'a rule with two ways to hold',
    { reachable: ({ email, phone }) => Boolean(email || phone) },
    { artifact: { email: 'ann@example.com', phone: '555 0100' } },
  ],
  [
    'a value that only the context knows',
    { other: ({ approver }, { author }) => approver !== author },
    { artifact: { approver: 'ann' }, context: { author: 'bob' } },
  ],
])('finds a verifier that lacks a function clause, by %s', async (_, functions, example) => {
  const clauses = Object.entries(functions).map(([id, holds]) => ({ id, holds }));
  const spec = defineSpec({ id: 'search', clauses, examples: [example] });
  const aim = clauses.at(-1).id;
  const without = (id) => (artifact, context) =>
    spec.violations(artifact, context).every(({ clause }) => clause === id);
  for (const seed of [1, 2]) {
    const { findings } = await audit({ spec, verifier: without(aim), seed });
    expect(findings.map(({ clause }) => clause)).toContain(aim);
  }
  expect((await audit({ spec, verifier: without(null), seed: 1 })).findings).toEqual([]);
});
