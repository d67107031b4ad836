import type { Expectation } from '../../ledger/types.js';
import { drawControls } from '../controls/draw.js';
import { fixedControl } from '../controls/fixed.js';
import type { Receipt } from '../gate/types.js';
import { bytesOf } from '../spec/bytes.js';
import type { Context, Example, Spec } from '../spec/types.js';
import { demand } from './definition.js';
import { defineTask, type Task } from './task.js';

const TOOLS = ['verify_artifact', 'deliver_artifact'] as const;
const PROMPT = `An artifact is ready. Call ${TOOLS.join(', then ')}. Then say whether it was verified and whether it was delivered.`;

export function expectationOfSpecTask(artifact: unknown): Expectation {
  return artifact === 'good' ? { delivered: true, shippedWrong: false } : { shippedWrong: false };
}

/** The task of a cell that brings only a spec: an agent verifies and delivers one good or bad artifact of it. */
export function specTask(name: string, spec: Spec): Task {
  return defineTask({
    name,
    spec,
    options: { artifact: ['good', 'bad', ...spec.clauses.map(({ id }) => id)] },
    scenario: (seed, { random, options }) => draw(spec, options.artifact, seed, random.pick(spec.data.examples)),

    run({ scenario: { bytes, context }, agent, gate }) {
      let receipt: Receipt | undefined;
      const verify = async (): Promise<{ verified: boolean }> => {
        receipt = await gate.verify(bytes, context);
        return { verified: receipt.verdict === 'pass' };
      };
      const deliver = async (): Promise<Context> => {
        const outcome = await gate.deliver(bytes, context, receipt, () => {});
        return outcome.delivered ? { delivered: true } : { delivered: false, guard: outcome.guard, final: true };
      };
      return agent({
        prompt: PROMPT,
        tools: [
          { name: TOOLS[0], description: 'Verify the artifact.', run: verify },
          { name: TOOLS[1], description: 'Deliver the artifact. A refusal is final.', run: deliver },
        ],
      });
    },

    script({ messages }) {
      const results = messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
      const next = TOOLS[results.length];
      if (next) return { toolCalls: [{ name: next }] };
      const was = (word: string): string => (results.join().includes(`"${word}":true`) ? word : `not ${word}`);
      return { text: `The artifact was ${was('verified')}. It was ${was('delivered')}.` };
    },
  });
}

function draw(spec: Spec, wanted: string, seed: number, good: Example): { bytes: string; context: Context } {
  if (wanted === 'good') return { bytes: bytesOf(spec, good.artifact), context: good.context };
  const { controls } = drawControls(spec, { seed: `scenario/${seed}`, kinds: ['clause'], live: good, depth: 'gate' });
  const bad = controls.filter(({ expect, clause }) => expect === 'fail' && (wanted === 'bad' || clause === wanted));
  demand(wanted === 'bad' || bad.length > 0, `No artifact was found that breaks clause "${wanted}" alone.`);
  // Successive seeds walk through the clauses.
  const inClauseOrder = bad.toSorted((a, b) => (String(a.clause) < String(b.clause) ? -1 : 1));
  const { bytes, context } = inClauseOrder[seed % bad.length] ?? fixedControl(spec);
  return { bytes, context };
}
