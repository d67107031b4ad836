// Verifies and delivers good drafts through a default gate, and prints the mean microseconds and verifier calls.
import { drawRecord, writeDraft } from '../../../dist/cells/tasks/order-draft/record.js';
import { spec } from '../../../dist/cells/tasks/order-draft/spec.js';
import { createRandom } from '../../../dist/harness/base/random.js';
import { createGate, specVerifier } from '../../../dist/harness/index.js';

const [WARM_UP, DELIVERIES] = [200, 500];
const real = specVerifier(spec);

async function measure(deliveries) {
  const total = { verify: 0, deliver: 0, calls: 0 };
  const verifier = (...call) => {
    total.calls++;
    return real(...call);
  };
  const gate = createGate({ spec, verifier });
  for (let seed = 1; seed <= deliveries; seed++) {
    const record = drawRecord(seed, createRandom(seed, 'scenario'));
    const draft = writeDraft(record, 'good');
    const started = performance.now();
    const receipt = await gate.verify(draft, record);
    const verified = performance.now();
    const outcome = await gate.deliver(draft, record, receipt, () => {});
    total.verify += (verified - started) * 1000;
    total.deliver += (performance.now() - verified) * 1000;
    if (!outcome.delivered) throw new Error(`The gate refused a good draft: ${JSON.stringify(outcome)}`);
  }
  return Object.fromEntries(Object.entries(total).map(([name, sum]) => [name, sum / deliveries]));
}

await measure(WARM_UP);
console.log(JSON.stringify(await measure(DELIVERIES)));
