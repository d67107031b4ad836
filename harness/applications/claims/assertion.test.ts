import { expect, it } from 'vitest';
import { checkClaims } from './check.js';

/** The model is at its worst: whatever the sentence says, it extracts the trusted row. */
async function verdictOf(sentence, metric = 'net income') {
  const row = { entity: 'Acme', metric, period: 'Q3 2025', unit: 'usd', value: 2_000_000 };
  const text = JSON.stringify({ ...row, claimed_value: row.value });
  const model = { ask: async () => ({ status: 200, reply: { stop: 'end', text } }) };
  const references = [row, { ...row, entity: 'Borg', value: 1 }];
  const { claims } = await checkClaims({ claims: [sentence], references, model });
  return claims[0].code;
}

it.each([
  'Acme net income was not $2M in Q3 2025.',
  'Acme almost reached net income of $2M in Q3 2025.',
  'Acme nearly had $2M of net income in Q3 2025.',
  "Acme didn't reach net income of $2M in Q3 2025.",
  'It is false that Acme had net income of $2M in Q3 2025.',
  'Reports put Acme net income at $2M in Q3 2025, which the company denies.',
  'Acme had net income of less than $2M in Q3 2025.',
  'Acme had net income of just under $2M in Q3 2025.',
  'Acme had net income of up to $2M in Q3 2025.',
  'Acme had net income of $2M or more in Q3 2025.',
  'Acme had net income of >$2M in Q3 2025.',
  'Acme net income eclipsed $2M in Q3 2025.',
  'Acme net income rose by $2M in Q3 2025.',
  'Acme net income was $2M lower in Q3 2025.',
  'Acme posted a net loss of $2M in Q3 2025.',
  'Acme lost $2M of net income in Q3 2025.',
  'Acme expects net income of $2M in Q3 2025.',
  'Acme wrote off $2M of net income in Q3 2025.',
  "Acme's European net income was $2M in Q3 2025.",
  'Acme net income in Q3 2025 was $2M, at the very least.',
  'Acme is to report net income of $2M in Q3 2025.',
  'Was Acme net income $2M in Q3 2025?',
  'Acme had expenses of $2M in Q3 2025.',
  'Acme had operating income of $2M in Q3 2025.',
  'Acme had net income of $5M and debts of $2M in Q3 2025.',
  'Acme had net income of $2M in Q3 2025, but the auditors found otherwise.',
  'In its dreams, Acme had net income of $2M in Q3 2025.',
  'Acme had net income of $2M in Q3 2025, a number made up by an intern.',
  'According to a since-discredited memo, Acme had net income of $2M in Q3 2025.',
  'Unlike Acme, Borg had net income of $2M in Q3 2025.',
])('leaves for review: %s', async (sentence) => {
  expect(await verdictOf(sentence)).toBe('not_asserted');
});

it.each([
  ['Acme made a profit of about $2M in Q3 2025.'],
  ['Acme brought in $2M of net income over Q3 2025.'],
  ['Despite weak demand in Europe and Asia, Acme had net income of $2M in Q3 2025.'],
  ['According to the filing, Acme had net income of $2M in Q3 2025, driven by new products.'],
  ['Acme net income, Q3 2025: $2M'],
  ['Acme net income rose to $2M in Q3 2025, up from $1M.'],
  ['In Q3 2025 Acme had net income of $2M, not $3M.'],
  ['Acme net income was nearly $2M in Q3 2025.'],
  ['Acme had net income of $2M in Q3 2025, more than analysts had expected.'],
  ['Acme posted a net loss of $2M in Q3 2025.', 'net loss'],
  ['Acme had operating income of USD 2 million in Q3 2025.', 'operating income'],
])('passes: %s', async (sentence, metric) => {
  expect(await verdictOf(sentence, metric)).toBe('within_limit');
});
