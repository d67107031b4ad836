import { otherVerdicts } from '../spec/create.js';
import { partsAt } from '../spec/parts.js';
import type { ClauseData, Example, Spec, Violation } from '../spec/types.js';
import { editorOf } from './edits/index.js';

/**
 * The violations that no reasonable verifier may pass: those that stand however it reads what the spec leaves open.
 * Declared clauses are left out, since code cannot evaluate them. It is pure, so a stored spec gives the same answer,
 * less its function clauses.
 */
export function firmViolations(spec: Spec, example: Example): Violation[] {
  const found = new Map(spec.violations(example.artifact, example.context).map((it) => [it.clause, it]));
  return spec.clauses.flatMap((clause) => {
    const violation = found.get(clause.id);
    if (violation === undefined || clause.data.kind === 'declared') return [];
    if (!editorOf(clause.data)?.mayBeAbsent) return isFirm(spec, clause.data, example) ? [violation] : [];
    const alone = clause.with({ at: undefined });
    for (const { value = null } of partsAt(example.artifact, clause.data.at)) {
      const inPart = value === null ? null : alone.check(value, example.context);
      if (inPart && isFirm(spec, alone.data, { ...example, artifact: value })) return [inPart];
    }
    return [];
  });
}

function isFirm(spec: Spec, data: ClauseData, example: Example): boolean {
  return !otherVerdicts(spec, data, example).includes(true);
}
