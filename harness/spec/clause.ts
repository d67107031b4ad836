import { pathOf } from '../base/pointer.js';
import { contains } from './clauses/contains.js';
import { declared } from './clauses/declared.js';
import { equals } from './clauses/equals.js';
import { excludes } from './clauses/excludes.js';
import { byFunction } from './clauses/function.js';
import { keyword } from './clauses/keyword.js';
import type { DataOf, Surroundings, Test, Validations } from './clauses/kind.js';
import { length } from './clauses/length.js';
import { matches } from './clauses/matches.js';
import { near } from './clauses/near.js';
import { partsAlong } from './parts.js';
import { lookUp, namesIn } from './text/template.js';
import type { Artifact, Clause, ClauseData, Context, Violation } from './types.js';

type Build<Data> = (data: Data, surroundings: Surroundings) => Test;

const kinds: { [Kind in ClauseData['kind']]: Build<DataOf<Kind>> } = {
  contains,
  excludes,
  matches,
  equals,
  words: length,
  chars: length,
  near,
  keyword,
  declared,
  function: byFunction,
};

export type Evaluate = (artifact: Artifact, context: Context, validations: Validations) => Violation | null;

/** The context names that a clause uses. */
export function inputsOf(data: ClauseData): string[] {
  if (data.kind === 'contains' || data.kind === 'excludes') return namesIn(data.text);
  if (data.kind === 'matches') return namesIn(data.pattern);
  if (data.kind === 'equals') return namesIn(data.value);
  return data.kind === 'near' ? namesIn([data.value, data.within]) : [];
}

export function evaluatorOf(data: ClauseData, surroundings: Surroundings): Evaluate {
  if (data.kind === 'function' && !surroundings.functions.has(data.id)) return () => null;
  const test = (kinds[data.kind] as Build<ClauseData>)(data, surroundings);
  const inputs = inputsOf(data);
  const steps = pathOf(data.at ?? '');
  return (artifact, context, validations) => {
    for (const name of inputs) lookUp(context, name);
    for (const { value } of partsAlong(artifact, steps)) {
      const outcome = value !== undefined && test(value, context, validations);
      if (outcome !== true) return { clause: data.id, ...(outcome || {}) };
    }
    return null;
  };
}

export function createClause(data: ClauseData, surroundings: Surroundings): Clause {
  const evaluate = evaluatorOf(data, surroundings);
  return {
    id: data.id,
    data,
    check: (artifact, context) => evaluate(artifact, context, new Map()),
    with: (changes) => createClause({ ...data, ...changes } as ClauseData, surroundings),
  };
}
