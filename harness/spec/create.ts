import { digestJson } from '../base/digest.js';
import { pathOf } from '../base/pointer.js';
import { spendOnValue } from './budget.js';
import { CLAUSE_KINDS, type Holds, type Surroundings, type Test, type Validations } from './clause-kinds.js';
import { partsAlong } from './parts.js';
import { lookUp, namesIn } from './text/template.js';
import type { Artifact, Clause, ClauseData, Context, Example, Spec, SpecData, Violation } from './types.js';

type Check = (artifact: Artifact, context: Context, validations: Validations) => Violation | null;

export function createSpec(data: SpecData, functions: Map<string, Holds>): Spec {
  const surroundings = { ...data, functions };
  const checks = data.clauses.map((clause) => checkOf(clause, CLAUSE_KINDS[clause.kind].test(clause, surroundings)));
  return {
    data,
    digest: digestJson(data),
    check: { id: data.id, version: data.version, inputs: [...new Set(data.clauses.flatMap(inputsOf))].sort() },
    clauses: data.clauses.map((clause) => createClause(clause, surroundings)),
    violations(artifact, context) {
      const validations: Validations = new Map();
      return checks.map((check) => check(artifact, context, validations)).filter((found) => found !== null);
    },
  };
}

/** The context names that a clause uses. */
export function inputsOf(data: ClauseData): string[] {
  return namesIn(CLAUSE_KINDS[data.kind].templates?.(data) ?? null);
}

const readings = new WeakMap<ClauseData, Check[]>();
/** An example is asked about clause after clause, and a schema need be validated only once for all of them. */
const validationsOf = new WeakMap<Example, Validations>();

/** Whether the clause holds under each of its other readings, on the matters that the spec leaves open. */
export function otherVerdicts(spec: Spec, data: ClauseData, example: Example): boolean[] {
  const checks =
    readings.get(data) ??
    (CLAUSE_KINDS[data.kind].readings?.(data, { ...spec.data, functions: new Map() }) ?? []).map((test) =>
      checkOf(data, test),
    );
  readings.set(data, checks);
  const validations = validationsOf.get(example) ?? new Map();
  validationsOf.set(example, validations);
  return checks.map((check) => check(example.artifact, example.context, validations) === null);
}

function createClause(data: ClauseData, surroundings: Surroundings): Clause {
  const check = checkOf(data, CLAUSE_KINDS[data.kind].test(data, surroundings));
  return {
    id: data.id,
    data,
    check: (artifact, context) => check(artifact, context, new Map()),
    with: (changes) => createClause({ ...data, ...changes } as ClauseData, surroundings),
  };
}

/** Applies a test to each part that the clause aims at. */
function checkOf(data: ClauseData, test: Test): Check {
  const inputs = inputsOf(data);
  const steps = pathOf(data.at ?? '');
  return (artifact, context, validations) => {
    for (const name of inputs) lookUp(context, name);
    for (const { value } of partsAlong(artifact, steps)) {
      // A schema is charged for as it is validated, once for all its keywords.
      spendOnValue(data.kind === 'keyword' ? null : (value ?? null));
      const result = value !== undefined && test(value, context, validations);
      if (result !== true) return { clause: data.id, ...(result || {}) };
    }
    return null;
  };
}
