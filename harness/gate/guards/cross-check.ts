import { digestJson, digestText } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { firmViolations } from '../../controls/firm.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Context } from '../../spec/types.js';
import type { Guard, Subject } from './types.js';

/** It evaluates the spec again at delivery, so it also covers a receipt that was issued without it. */
export const crossCheck: Guard = {
  on: 'by default',
  blamesVerifier: true,
  atVerification: (findings) => (findings.answer?.verdict === 'pass' ? crossChecked(findings).reason : null),
  atDelivery(presentation) {
    const { bytes, context, guards, receipt } = presentation;
    // The verifier never saw another context or other bytes, and `receipt` or `hash` refuses those.
    if (receipt.verdict !== 'pass' || receipt.digests.context !== digestJson(context)) return null;
    if (receipt.digests.spec !== presentation.spec.digest) return null;
    if (receipt.refusals.some(({ guard }) => guard === 'cross_check')) return null;
    const verified = receipt.digests.artifact === digestText(bytes);
    if (!verified && guards.includes('hash')) return null;
    const { breaks, reason } = crossChecked(presentation);
    if (verified || breaks.length === 0) return reason;
    return `These bytes break ${named(breaks)}, and are not those that the verifier passed.`;
  },
};

interface CrossChecked {
  /** The clauses that the bytes break, however a verifier reads the matters that the spec leaves open. */
  breaks: string[];
  /** Why a pass of these bytes is refused. With no `breaks`, the artifact is to blame and not the verifier. */
  reason: string | null;
}

/** A verification has its own copy of the context, so this saves it a second evaluation and keeps nothing after it. */
const latest = new WeakMap<Context, Subject & CrossChecked>();

export function crossChecked({ spec, bytes, context, brokenFunctions }: Subject): CrossChecked {
  const known = latest.get(context);
  if (known?.spec === spec && known.bytes === bytes && known.brokenFunctions === brokenFunctions) return known;
  const subject = { spec, bytes, context, brokenFunctions };
  const checked = evaluate(subject);
  latest.set(context, { ...subject, ...checked });
  return checked;
}

function evaluate({ spec, bytes, context, brokenFunctions = [] }: Subject): CrossChecked {
  if (!spec.check.inputs.every((name) => Object.hasOwn(context, name))) return { breaks: [], reason: null };
  try {
    const firm = firmViolations(spec, { artifact: artifactOf(spec, bytes), context });
    const breaks = [...new Set([...firm.map(({ clause }) => clause), ...brokenFunctions])];
    return {
      breaks,
      reason: breaks.length > 0 ? `The verifier passed an artifact that breaks ${named(breaks)}.` : null,
    };
  } catch (error) {
    if (!(error instanceof MustfailError)) throw error;
    return { breaks: [], reason: `The spec could not be evaluated on this artifact. ${error.message}` };
  }
}

function named(clauses: readonly string[]): string {
  return `${clauses.length === 1 ? 'clause' : 'clauses'} ${clauses.map((id) => `"${id}"`).join(', ')}`;
}
