import { createRandom, type Seed } from '../../base/random.js';
import { arrange } from '../../controls/order.js';
import type { DrawnControl } from '../../controls/types.js';
import { bytesOf } from '../../spec/bytes.js';
import { pathsOfContext } from '../dataset/given.js';
import { type Drawn, givenIn, withId } from '../spec/controls.js';
import { sourceOfSpecs } from '../spec/source.js';
import { type CasesSpec, caseOptionsOf, specOfCases } from './cases.js';

/** Controls whose proof is a person's label. */
export const casesSource = sourceOfSpecs(async (input) => {
  const options = caseOptionsOf(input);
  const spec = await specOfCases(input.cases as string, { ...options, given: pathsOfContext(input) });
  return { spec, draw: (seed) => drawDeclared(spec, seed), alias: options.columns?.artifact };
});

/** The user's labelled artifacts and nothing else. The stage for judges then tries its changes on them. */
function drawDeclared(spec: CasesSpec, seed: Seed): Drawn {
  const controls = givenIn(spec).map(({ artifact, context, clause }, index): DrawnControl => {
    const bytes = bytesOf(spec, artifact);
    const breaks = spec.violations(artifact, context).map((violation) => violation.clause);
    const expect = clause === null ? 'pass' : 'fail';
    const named = spec.named[index];
    return {
      kind: 'declared',
      label: 'declared',
      expect,
      bytes,
      base: bytes,
      context,
      clause,
      breaks,
      ...(named && { named }),
    };
  });
  return { controls: arrange(controls, createRandom(seed, 'cases')).map(withId) };
}
