import { artifactOf } from '../../spec/bytes.js';
import type { Spec } from '../../spec/types.js';
import type { AuditCall, AuditControl, AuditEvidence, Counterexample } from '../types.js';

export type Cite = (call: AuditCall) => Counterexample;

/** Cites a call, or the last smaller form of its control that got the same verdict. */
export function citing({ controls, bases, calls }: AuditEvidence, spec: Spec): Cite {
  const shrinks = calls.filter((call) => call.purpose === 'shrink');
  return (call) => {
    const control = controls[call.control] as AuditControl;
    const shrunk = shrinks.findLast(
      (tried) =>
        call.purpose === 'control' && tried.control === call.control && tried.result.verdict === call.result.verdict,
    );
    const { bytes, context } = shrunk?.smaller ?? control;
    const { verdict, reason } = (shrunk ?? call).result;
    return {
      control: control.id,
      artifact: artifactOf(spec, bytes),
      context,
      good: artifactOf(spec, bases[control.base] as string),
      expect: control.expect,
      verdict,
      ...(reason !== undefined && { reason }),
    };
  };
}
