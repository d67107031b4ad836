import { createGate, defineSpec } from 'mustfail';
import { digestJson } from '../../base/digest.js';
import { createRandom } from '../../base/random.js';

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

/** The n-th of many different requests, with a good draft and one that also quotes the legacy value. */
export function request(n) {
  const facts = { reference: `REF-${5000 + n}K`, legacy: `REF-${1000 + n}M` };
  const good = `We have paid you back. Quote ${facts.reference} if you write.`;
  return { facts, good, leaky: `${good} Not ${facts.legacy}.` };
}

/** Verifies and asks for delivery, as a service does for each request. */
export async function serve(gate, artifact, facts) {
  return gate.deliver(artifact, facts, await gate.verify(artifact, facts), () => {});
}

/** How many of so many different good drafts are delivered. */
export async function deliveredOf(gate, count, first = 0) {
  let delivered = 0;
  for (let n = first; n < first + count; n++) {
    const { good, facts } = request(n);
    delivered += Number((await serve(gate, good, facts)).delivered);
  }
  return delivered;
}

export const blindToLegacy = (draft, { reference }) => draft.includes(reference);

/** The default guards without `cross_check`, so that only the controls can stop a wrong artifact. */
export const controlsOnly = ['hash', 'clause_control', 'positive_control', 'probe'];

/** A verifier that gives the opposite verdict on a share of its calls: at `random`, or always on the `same inputs`. */
export function erring(verifier, rate, how, seed) {
  const random = createRandom(seed, 'judge');
  const judge = (artifact, facts) => {
    judge.calls++;
    const input = digestJson([seed, artifact, facts]);
    const chance = how === 'random' ? random.next() : Number.parseInt(input.slice(0, 8), 16) / 2 ** 32;
    return verifier(artifact, facts) !== chance < rate;
  };
  judge.calls = 0;
  return judge;
}
