// How far past a limit a verifier passes. The drawn controls lie just past it and far past it, and would not see it move between.

import type { Remark } from '../../audit/types.js';
import { groupsOf } from '../../base/maps.js';
import { searchPastLimit } from '../../controls/further.js';
import type { Spec } from '../../spec/types.js';
import type { AuditCall, Purpose } from './controls.js';
import type { AssessedCall } from './verdicts.js';

const MAX_LIMITS_SEARCHED = 100;
const MEASURES: Record<string, string> = { 'past-max': 'past the maximum', 'past-min': 'past the minimum' };

export async function searchLimits(
  spec: Spec,
  assessed: AssessedCall[],
  runOne: (index: number, why: Purpose) => Promise<AuditCall | undefined>,
): Promise<void> {
  const passed = assessed.filter(
    ({ control, assessment }) => assessment === 'wrong' && Object.hasOwn(MEASURES, control.label),
  );
  const limits = groupsOf(passed, ({ control }) => `${control.label} ${control.clause}`).slice(0, MAX_LIMITS_SEARCHED);
  for (const [{ control, call }] of limits) {
    await searchPastLimit(spec, control, async ({ base: _base, ...probe }, distance) => {
      const made = await runOne(call.control, { purpose: 'limit', probe, distance });
      return made?.result.verdict === 'pass';
    });
  }
}

/** Adds to the extent of each false pass how far past its clause's limits the search got. */
export function withLimits(remarks: Remark[], calls: AuditCall[]): Remark[] {
  const tried = calls.filter((call) => call.purpose === 'limit');
  return remarks.map((one) => {
    if (one.kind !== 'false-pass') return one;
    const own = tried.filter(({ probe }) => probe.clause === one.clause);
    const limits = groupsOf(own, ({ probe }) => probe.label).map((alike) => [
      MEASURES[alike[0].probe.label],
      Math.max(...alike.map(({ result, distance }) => (result.verdict === 'pass' ? distance : 0))),
    ]);
    return { ...one, extent: { ...one.extent, ...Object.fromEntries(limits) } };
  });
}
