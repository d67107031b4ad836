import { digestJson, digestText } from '../../base/digest.js';
import { firmViolations } from '../../controls/firm.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Guard, Subject } from './types.js';

/** It evaluates the spec again at delivery, so it also covers a receipt that was issued without it. */
export const crossCheck: Guard = {
  on: 'by default',
  blamesVerifier: true,
  atVerification: (findings) => (findings.answer?.verdict === 'pass' ? passedThough(brokenClauses(findings)) : null),
  atDelivery(presentation) {
    const { bytes, context, guards, receipt } = presentation;
    // The verifier never saw another context or other bytes, and `receipt` or `hash` refuses those.
    if (receipt.verdict !== 'pass' || receipt.digests.context !== digestJson(context)) return null;
    if (receipt.digests.spec !== presentation.spec.digest) return null;
    const verified = receipt.digests.artifact === digestText(bytes);
    if (!verified && guards.includes('hash')) return null;
    const broken = brokenClauses(presentation);
    if (verified || broken.length === 0) return passedThough(broken);
    return `These bytes break ${named(broken)}, and are not those that the verifier passed.`;
  },
};

/** The clauses that the bytes break, however a verifier reads the matters that the spec leaves open. */
export function brokenClauses({ spec, bytes, context, brokenFunctions = [] }: Subject): string[] {
  if (!spec.check.inputs.every((name) => Object.hasOwn(context, name))) return [];
  const firm = firmViolations(spec, { artifact: artifactOf(spec, bytes), context });
  return [...new Set([...firm.map(({ clause }) => clause), ...brokenFunctions])];
}

export function passedThough(broken: readonly string[]): string | null {
  return broken.length === 0 ? null : `The verifier passed an artifact that breaks ${named(broken)}.`;
}

function named(clauses: readonly string[]): string {
  return `${clauses.length === 1 ? 'clause' : 'clauses'} ${clauses.map((id) => `"${id}"`).join(', ')}`;
}
