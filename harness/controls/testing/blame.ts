import { artifactOf } from '../../spec/bytes.js';
import { defineSpec } from '../../spec/define.js';
import { assess } from '../assess.js';
import { drawControls } from '../draw.js';
import { ALL_KINDS } from './specs.js';

export const specOf = (rule, artifact, context = {}, rest = {}) =>
  defineSpec({
    id: 'test',
    clauses: [rule].flat().map((it) => ({ id: 'rule', ...it })),
    examples: [{ artifact, context }],
    ...rest,
  });

export const drawAudit = (spec, seed = 1) => drawControls(spec, { seed, kinds: ALL_KINDS, depth: 'audit' });

/** The labels of the controls on which the verifier is wrong, warned or in error, each list sorted. */
export function blame(spec, verifier, controls = drawAudit(spec).controls) {
  const verdictOf = ({ bytes, context }) => {
    try {
      return verifier(artifactOf(spec, bytes), context) ? 'pass' : 'fail';
    } catch {
      return 'error';
    }
  };
  const assessments = assess(controls.map((control) => ({ control, verdict: verdictOf(control) })));
  const labels = (wanted) =>
    [...new Set(controls.filter((_, at) => assessments[at] === wanted).map(({ label }) => label))].sort();
  return { wrong: labels('wrong'), warned: labels('warning'), errors: labels('error') };
}
