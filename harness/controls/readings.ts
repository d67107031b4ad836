import { partsAt } from '../spec/parts.js';
import { countCharacters } from '../spec/text/characters.js';
import type { Clause, ClauseData, Example, Spec } from '../spec/types.js';
import { isLostToRounding } from './floats.js';

const cache = new WeakMap<Clause, Clause[]>();

/** The other ways in which a reasonable verifier may read the options that a clause leaves unset. */
function readingsOf(clause: Clause): Clause[] {
  const { data } = clause;
  const changes: Partial<ClauseData>[] = [];
  const textual = data.kind === 'contains' || data.kind === 'excludes';
  if (textual && data.edges === undefined) changes.push({ edges: 'token' });
  if ((textual || data.kind === 'matches' || data.kind === 'equals') && data.case === undefined) {
    changes.push(...[...changes, {}].map((change) => ({ ...change, case: 'any' }) as Partial<ClauseData>));
  }
  return changes.map((change) => clause.with(change));
}

/** JavaScript and Java count an emoji as two characters, where the spec counts one. */
function inCodeUnits(clause: Clause, { artifact }: Example): Clause[] {
  const { data } = clause;
  if (data.kind !== 'chars') return [];
  return partsAt(artifact, data.at).flatMap(({ value }) => {
    const extra = typeof value === 'string' ? value.length - countCharacters(value) : 0;
    return extra === 0 ? [] : [clause.with({ min: (data.min ?? 0) - extra, max: (data.max ?? Infinity) - extra })];
  });
}

/** Whether a verifier could reach the other verdict by reading differently what the spec leaves open. */
export function isOpen(spec: Spec, example: Example, breaks: readonly string[]): boolean {
  const differs = (clause: Clause): boolean => {
    const readings = cache.get(clause) ?? readingsOf(clause);
    cache.set(clause, readings);
    return [...readings, ...inCodeUnits(clause, example)].some(
      (reading) => (reading.check(example.artifact, example.context) === null) === breaks.length > 0,
    );
  };
  if (breaks.length === 0)
    return spec.clauses.some((clause) => differs(clause) || isLostToRounding(clause.data, example));
  return spec.clauses.filter(({ id }) => breaks.includes(id)).every(differs);
}
