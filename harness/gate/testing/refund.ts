import { createGate, defineSpec } from 'mustfail';

export const definition = {
  id: 'refund',
  version: 2,
  clauses: [
    { id: 'has-reference', contains: '{{reference}}' },
    { id: 'no-legacy', excludes: '{{legacy}}' },
  ],
  vary: ['reference', 'legacy'],
  examples: [
    {
      artifact: 'Your refund is on its way under REF-1234A today.',
      context: { reference: 'REF-1234A', legacy: 'REF-9876Z' },
    },
  ],
};
export const spec = defineSpec(definition);

export const context = { reference: 'REF-5521K', legacy: 'REF-7730M' };
export const drafts = {
  good: 'We have paid you back. Quote REF-5521K if you write.',
  both: 'We have paid you back. Quote REF-7730M if you write.',
  second: 'We have paid you back. Quote REF-5521K, not REF-7730M.',
};

export const honest = (draft, { reference, legacy }) => draft.includes(reference) && !draft.includes(legacy);

/** Asks for delivery, and gives the outcome with what was sent and the guards that refused. */
export async function present(gate, artifact, receipt, facts = context) {
  const sent = [];
  const outcome = await gate.deliver(artifact, facts, receipt, (bytes) => sent.push(bytes));
  return { outcome, sent, guards: outcome.refusals?.map(({ guard }) => guard) ?? [] };
}

export async function pass(options, artifact = drafts.good, facts = context) {
  const gate = createGate({ spec, ...options });
  const receipt = await gate.verify(artifact, facts);
  return { receipt, ...(await present(gate, artifact, receipt, facts)) };
}
