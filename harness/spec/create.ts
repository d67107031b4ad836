import { digestJson } from '../base/digest.js';
import { createClause, evaluatorOf, inputsOf } from './clause.js';
import type { Holds, Validations } from './clauses/kind.js';
import type { Spec, SpecData } from './types.js';

export function createSpec(data: SpecData, functions: ReadonlyMap<string, Holds>): Spec {
  const surroundings = { ...data, functions };
  const evaluators = data.clauses.map((clause) => evaluatorOf(clause, surroundings));
  return {
    data,
    digest: digestJson(data),
    check: { id: data.id, version: data.version, inputs: [...new Set(data.clauses.flatMap(inputsOf))].sort() },
    clauses: data.clauses.map((clause) => createClause(clause, surroundings)),
    violations(artifact, context) {
      const validations: Validations = new Map();
      return evaluators.map((evaluate) => evaluate(artifact, context, validations)).filter((found) => found !== null);
    },
  };
}
