import { defineSpec } from '../../spec/define.js';
import type { Spec } from '../../spec/types.js';
import { specVerifier } from '../../verifiers/spec.js';
import type { VerifierResult } from '../../verifiers/types.js';
import { callsFinished, caveatsKept, claimsCited, repliesReadable, rolesApart, rolesCalled } from './clauses.js';
import { example, violations } from './example.js';
import type { DeliberationContext, DeliberationRecord, Problems } from './types.js';

type ClauseId = keyof typeof violations;

const MAX_REASONS = 10;

const clauses: Record<ClauseId, Problems> = {
  'roles-called': rolesCalled,
  'roles-apart': rolesApart,
  'calls-finished': callsFinished,
  'replies-readable': repliesReadable,
  'claims-cited': claimsCited,
  'caveats-kept': caveatsKept,
};

let spec: Spec | undefined;

/** What a deliberation's record must satisfy, against the calls that the recorder saw. */
export function deliberationSpec(): Spec {
  spec ??= defineSpec<DeliberationRecord, DeliberationContext>({
    id: 'deliberation',
    version: 1,
    clauses: Object.entries(clauses).map(([id, problems]) => ({
      id,
      holds: (record: DeliberationRecord, context: DeliberationContext) => problems(record, context).length === 0,
      violations: violations[id as ClauseId],
    })),
    examples: [example()],
  });
  return spec;
}

/** The spec as its own verifier, with a `reason` of one problem a line, so that the receipt says why. */
export function verifyDeliberation(record: unknown, context: unknown): VerifierResult {
  const result = specVerifier(deliberationSpec())(record, context);
  const problems = new Set(result.violations?.flatMap(({ clause }) => explain(clause as ClauseId, record, context)));
  if (problems.size === 0) return result;
  const more = problems.size > MAX_REASONS ? [`And ${problems.size - MAX_REASONS} more.`] : [];
  return { ...result, reason: [...[...problems].slice(0, MAX_REASONS), ...more].join('\n') };
}

function explain(clause: ClauseId, record: unknown, context: unknown): string[] {
  try {
    return clauses[clause](record as DeliberationRecord, context as DeliberationContext);
  } catch {
    // The clause has already failed for the same reason. The gate's probes are malformed on purpose.
    return ['This is not the record of a deliberation.'];
  }
}
